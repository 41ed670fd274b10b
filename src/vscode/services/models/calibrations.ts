import type { Memento } from 'vscode';
import * as z from 'zod/mini';
import type { Model } from '../../../engine/budget/model';
import type { Calibration } from '../../../engine/chat/calibration';

type Entry = z.infer<typeof entrySchema>;

// Lazy, so that activation does not pay for building it.
const entrySchema = z.lazy(() =>
  z.object({
    calibration: z.partial(
      z.object({
        ratio: z.number(),
        window: z.number(),
        noTools: z.boolean(),
        replyLimit: z.number(),
        thinks: z.boolean(),
      }),
    ),
    /** The model's limits at the time. */
    limits: z.string(),
    /** When a limit or the lack of tools was learned. */
    learnedAt: z.number(),
  }),
);

const KEY = 'calibrations.v1';
const DAY_MS = 24 * 60 * 60 * 1_000;

/**
 * By model, what requests have shown: the ratio of its token counts to ours, its real limits, and whether it
 * takes tools and thinks.
 */
export class Calibrations {
  private readonly entries: Map<string, unknown>;

  constructor(
    private readonly storage: Pick<Memento, 'get' | 'update'>,
    private readonly onError: (error: unknown) => void,
  ) {
    this.entries = new Map(Object.entries(storage.get<object>(KEY) ?? {}));
  }

  /**
   * What replies show, the ratio and the thinking, is kept. The rest expires after a day or when the model's
   * limits change, since nothing would correct it after a server's restart.
   */
  of(model: Model): Calibration {
    const entry = this.entryFor(model);
    if (!entry) return {};
    const isCurrent = entry.limits === limitsOf(model) && Date.now() - entry.learnedAt < DAY_MS;
    return isCurrent
      ? entry.calibration
      : { ratio: entry.calibration.ratio, thinks: entry.calibration.thinks };
  }

  set(model: Model, calibration: Calibration): void {
    const { window, noTools, replyLimit } = this.of(model);
    const isUnchanged =
      window === calibration.window &&
      noTools === calibration.noTools &&
      replyLimit === calibration.replyLimit;
    const learnedAt = (isUnchanged ? this.entryFor(model)?.learnedAt : undefined) ?? Date.now();
    this.entries.set(model.id, { calibration, limits: limitsOf(model), learnedAt } satisfies Entry);
    this.save();
  }

  forget(modelId: string): void {
    if (this.entries.delete(modelId)) this.save();
  }

  /** A damaged entry counts as none, and is learned again. */
  private entryFor({ id }: Model): Entry | undefined {
    const stored = this.entries.get(id);
    return z.validate(entrySchema, stored) ? stored : undefined;
  }

  private save(): void {
    this.storage.update(KEY, Object.fromEntries(this.entries)).then(undefined, this.onError);
  }
}

function limitsOf({ window, inputLimit }: Model): string {
  return `${window} ${inputLimit}`;
}
