import { readVersion } from '../platform/disk';
import type { Stamp, Stat } from '../platform/fileSystem';
import { decode, type Decoded } from './decode';

/** A file was no longer as it had been summarised when its text was needed. The work must start again. */
export class FileChangedError extends Error {}

/** The steps of a file system's clock: one that shows only whole seconds may take two. */
const [FINE_TICK_MS, COARSE_TICK_MS] = [30, 2_100];

/** A second write within one tick of the clock could leave the same stamp, so a newer file is not known by it. */
export function isSettled({ changedMs }: Stat): boolean {
  return (
    changedMs !== undefined &&
    Date.now() - changedMs > (changedMs % 1_000 === 0 ? COARSE_TICK_MS : FINE_TICK_MS)
  );
}

/** A file on disk as long as its stamp stays the same, so that its text can be read again. */
export class FileVersion {
  readonly stamp: Stamp;
  readonly size: number;

  constructor(
    private readonly uri: string,
    { stamp, size }: Pick<Stat, 'stamp' | 'size'>,
    private readonly encoding: string | undefined,
  ) {
    this.stamp = stamp;
    this.size = size;
  }

  /** Throws `FileChangedError`. */
  read(): Decoded {
    try {
      const bytes = readVersion(this.uri, this);
      const decoded = bytes && decode(bytes, this.encoding);
      if (decoded) return decoded;
    } catch {
      // It is gone, or can no longer be read.
    }
    throw new FileChangedError('Files keep changing while they are read. Try again.');
  }
}
