import { DISK, isOnDisk } from './disk';
import type { Stat } from './fileSystem';

const BATCH_FILES = 64;
/** Each file's size, stamp and time of change. */
const FIELDS = 3;

/** The stats of a list of files, in memory that threads share. Each takes the next batch that no other has. */
export class SharedStats {
  private readonly fields: Float64Array;
  /** For each batch whether it is done, and last how many are taken. */
  private readonly flags: Int32Array;
  private readonly batches: number;
  readonly memory: SharedArrayBuffer;

  constructor(
    private readonly uris: readonly string[],
    memory?: SharedArrayBuffer,
  ) {
    this.batches = Math.ceil(uris.length / BATCH_FILES);
    const fieldBytes = uris.length * FIELDS * Float64Array.BYTES_PER_ELEMENT;
    this.memory =
      memory ?? new SharedArrayBuffer(fieldBytes + (this.batches + 1) * Int32Array.BYTES_PER_ELEMENT);
    this.fields = new Float64Array(this.memory, 0, uris.length * FIELDS);
    this.flags = new Int32Array(this.memory, fieldBytes);
  }

  /** False if none is left. */
  takeNext(): boolean {
    const batch = Atomics.add(this.flags, this.batches, 1);
    if (batch >= this.batches) return false;
    const end = Math.min((batch + 1) * BATCH_FILES, this.uris.length);
    for (let index = batch * BATCH_FILES; index < end; index++) {
      const stat = statOfFile(this.uris[index] as string);
      if (!stat) continue;
      this.fields[index * FIELDS] = stat.size;
      this.fields[index * FIELDS + 1] = stat.stamp as number;
      this.fields[index * FIELDS + 2] = stat.changedMs ?? 0;
    }
    Atomics.store(this.flags, batch, 1);
    return true;
  }

  has(index: number): boolean {
    return Atomics.load(this.flags, Math.floor(index / BATCH_FILES)) === 1;
  }

  /** Only for a regular file whose batch is done. */
  at(index: number): Stat | undefined {
    const { fields } = this;
    const stamp = this.has(index) && fields[index * FIELDS + 1];
    if (!stamp) return undefined;
    return {
      kind: 'file',
      size: Math.floor(fields[index * FIELDS] ?? 0),
      stamp,
      changedMs: fields[index * FIELDS + 2],
    };
  }
}

function statOfFile(uri: string): Stat | undefined {
  try {
    const stat = isOnDisk(uri) ? DISK.statNow(uri) : undefined;
    return stat?.kind === 'file' ? stat : undefined;
  } catch {
    // The caller meets the same error, and reports it.
    return undefined;
  }
}
