import { createHash } from 'node:crypto';
import { errorCode, errorMessage } from '../platform/fileSystem';
import { readVector, writeVector } from './vectorFiles';

export interface VectorCache {
  get(key: string): Float32Array | undefined;
  set(key: string, vector: Float32Array): void;
}

const MOST_IN_MEMORY = 12_000;

/** The one used longest ago comes first. */
const memory = new Map<string, Float32Array>();

/** Memory over disk, for one request. A disk that cannot be written to costs one notice and nothing else. */
export function vectorCache(folder: string, onNotice: (notice: string) => void): VectorCache {
  let writable = true;
  return {
    get(key) {
      const vector = memory.get(folder + key) ?? readVector(folder, key);
      if (vector) remember(folder + key, vector);
      return vector;
    },
    set(key, vector) {
      remember(folder + key, vector);
      try {
        if (writable) writeVector(folder, key, vector);
      } catch (error) {
        writable = false;
        onNotice(`Embeddings cannot be saved in ${folder} (${errorCode(error) ?? errorMessage(error)}).`);
      }
    },
  };
}

export function keyOf(...parts: readonly (string | Float32Array)[]): string {
  const hash = createHash('sha256');
  for (const part of parts) hash.update(part).update('\0');
  return hash.digest('hex').slice(0, 32);
}

function remember(key: string, vector: Float32Array): void {
  memory.delete(key);
  memory.set(key, vector);
  for (const oldest of memory.keys()) {
    if (memory.size <= MOST_IN_MEMORY) break;
    memory.delete(oldest);
  }
}
