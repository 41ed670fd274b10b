import type { Checkpoint } from '../../engine/model/checkpoint';
import { FileChangedError } from '../documents/fileVersion';
import { createCheckpoint } from '../platform/yieldToEventLoop';

interface Tasks {
  /** A file changed with no event, so nothing that was read may be taken on trust. */
  onFileChanged(): void;
  /** Work that no request waits for. It calls `checkpoint` often, which holds it while one runs. */
  onIdle(checkpoint: Checkpoint): Promise<void>;
}

const MAX_ATTEMPTS = 4;
const IDLE_MS = 1_000;

/** What lazily read texts need around each request: another try if one has changed, and upkeep in the pauses. */
export class Upkeep {
  private timer?: NodeJS.Timeout;
  private running = 0;
  private resume?: () => void;
  private idleWork: Promise<void> = Promise.resolve();

  constructor(private readonly tasks: Tasks) {}

  async run<T>(request: () => Promise<T>): Promise<T> {
    clearTimeout(this.timer);
    this.running++;
    try {
      for (let attempt = 1; ; attempt++) {
        try {
          return await request();
        } catch (error) {
          if (!(error instanceof FileChangedError) || attempt === MAX_ATTEMPTS) throw error;
          this.tasks.onFileChanged();
        }
      }
    } finally {
      if (--this.running === 0) {
        this.resume?.();
        this.timer = setTimeout(() => this.onIdle(), IDLE_MS).unref();
      }
    }
  }

  private onIdle(): void {
    const letRequestsIn = createCheckpoint(undefined);
    const checkpoint: Checkpoint = async () => {
      await letRequestsIn();
      if (this.running === 0) return;
      await new Promise<void>((resolve) => (this.resume = resolve));
      // The answer must be sent first.
      await letRequestsIn();
    };
    // A file that changes meanwhile ends it, and brings another request.
    this.idleWork = this.idleWork.then(() => this.tasks.onIdle(checkpoint)).catch(() => undefined);
  }
}
