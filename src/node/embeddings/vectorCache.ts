import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { errorCode, errorMessage } from '../platform/fileSystem';

/** Vectors by key, in memory over a folder on disk. */
export class VectorCache {
  /** The least recently used comes first. */
  private readonly memory = new Map<string, Float32Array>();
  private readonly writesByFolder = new Map<string, number>();

  constructor(private readonly folder: string) {}

  get(key: string): Float32Array | undefined {
    const vector = this.memory.get(key) ?? readVector(this.folder, key);
    if (vector) this.remember(key, vector);
    return vector;
  }

  /** If the disk cannot be written to, the vector stays in memory and `onFailure` gets a notice for the user. */
  set(key: string, vector: Float32Array, onFailure?: (notice: string) => void): void {
    this.remember(key, vector);
    const path = pathOf(this.folder, key);
    const subfolder = dirname(path);
    const numbers = new Uint8Array(vector.buffer, vector.byteOffset, vector.byteLength);
    try {
      // Vectors give away much of their text, so only their owner may read them.
      fs.mkdirSync(subfolder, { recursive: true, mode: 0o700 });
      fs.writeFileSync(path, Buffer.concat([checksum(key, numbers), numbers]), { mode: 0o600 });
      const writes = this.writesByFolder.get(subfolder) ?? 0;
      this.writesByFolder.set(subfolder, writes + 1);
      if (writes % WRITES_PER_PRUNING === 0) prune(subfolder);
    } catch (error) {
      onFailure?.(
        `Embeddings cannot be saved in ${this.folder} (${errorCode(error) ?? errorMessage(error)}).`,
      );
    }
  }

  private remember(key: string, vector: Float32Array): void {
    this.memory.delete(key);
    this.memory.set(key, vector);
    for (const oldest of this.memory.keys()) {
      if (this.memory.size <= MAX_IN_MEMORY) break;
      this.memory.delete(oldest);
    }
  }
}

const MAX_IN_MEMORY = 12_000;

export function keyOf(...parts: readonly (string | Float32Array)[]): string {
  const hash = createHash('sha256');
  for (const part of parts) hash.update(part).update('\0');
  return hash.digest('hex').slice(0, 32);
}

// One file for each vector: a checksum, then 32-bit floats. A file that a crash or a second writer has torn
// fails its checksum and is embedded again, so nothing needs a lock or an index.

const VERSION = 'vectors-v1';
const CHECKSUM_BYTES = 8;
const BLOCK_BYTES = 4096;
/** Keys spread evenly over 256 folders, so bounding each bounds the cache at 256 MB with no scan of it all. */
const FOLDER_BYTES = 1024 * 1024;
const WRITES_PER_PRUNING = 16;

/** `key` is a hash in hexadecimal. */
function readVector(cacheFolder: string, key: string): Float32Array | undefined {
  const path = pathOf(cacheFolder, key);
  let vector: Float32Array | undefined;
  try {
    const bytes = fs.readFileSync(path);
    const numbers = bytes.subarray(CHECKSUM_BYTES);
    if (!checksum(key, numbers).equals(bytes.subarray(0, CHECKSUM_BYTES))) return undefined;
    vector = new Float32Array(Uint8Array.from(numbers).buffer);
    fs.utimesSync(path, new Date(), new Date());
  } catch {
    // A file that is missing is a miss; one that cannot be marked as used is still good.
  }
  return vector;
}

/** Drops what was used longest ago. */
function prune(folder: string): void {
  const files = fs.readdirSync(folder).flatMap((name) => {
    const path = join(folder, name);
    const stats = fs.statSync(path, { throwIfNoEntry: false });
    return stats?.isFile() ? [{ path, stats }] : [];
  });
  let bytes = 0;
  for (const { path, stats } of files.sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs)) {
    bytes += Math.max(1, Math.ceil(stats.size / BLOCK_BYTES)) * BLOCK_BYTES;
    if (bytes > FOLDER_BYTES) fs.rmSync(path, { force: true });
  }
}

function pathOf(cacheFolder: string, key: string): string {
  return join(cacheFolder, VERSION, key.slice(0, 2), key.slice(2));
}

function checksum(key: string, numbers: Uint8Array): Buffer {
  return createHash('sha256').update(key).update(numbers).digest().subarray(0, CHECKSUM_BYTES);
}
