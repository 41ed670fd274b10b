import type { FileSystem } from '../fileSystem';
import type { Limits } from '../limits';
import type { Redacted } from '../read/content';
import type { FileChange, Input } from '../request';
import type { Skip } from '../skip';

/** A log, at its pick's URI; or one file's part of a diff, below it. */
export interface GitText {
  readonly uri: string;
  readonly kind: 'diff' | 'history';
  readonly text: Redacted | Skip;
}

/** The diffs and logs that a selection picks. */
export class GitTexts {
  constructor(
    private readonly fileSystem: FileSystem,
    private readonly limits: Limits,
  ) {}

  /** Throws `Refusal`. */
  of(input: Input, fresh: boolean, signal?: AbortSignal): Promise<GitText[]> {
    void [input, fresh, signal, this.fileSystem, this.limits];
    return Promise.resolve([]);
  }

  notify(changes: readonly FileChange[]): void {
    void changes;
  }
}
