import type { Skip } from '../../documents/skip';
import { describeBytes } from '../../platform/limits';
import type { Repository } from '../../platform/repository';

/** So much is asked of git at once, or one blob if that is larger. */
const BATCH_BYTES = 32 * 1024 * 1024;

/** The bytes of each blob as it is stored, through no filter. Many share one process. */
export async function* blobs(
  repository: Repository,
  ids: readonly string[],
  maxBytes: number,
): AsyncGenerator<readonly [id: string, blob: Uint8Array | Skip]> {
  if (ids.length === 0) return;
  const sizes = await repository.bytes(['cat-file', '--batch-check'], `${ids.join('\n')}\n`);
  let batch: { id: string; size: number }[] = [];
  let batchBytes = 0;

  async function* flush(): AsyncGenerator<readonly [string, Uint8Array]> {
    if (batch.length === 0) return;
    const output = await repository.bytes(['cat-file', '--batch'], batch.map(({ id }) => `${id}\n`).join(''));
    let end = -1;
    for (const { id, size } of batch) {
      const start = output.indexOf('\n', end + 1) + 1;
      end = start + size;
      yield [id, output.subarray(start, end)];
    }
    [batch, batchBytes] = [[], 0];
  }

  for (const line of String(sizes).trimEnd().split('\n')) {
    const [id = '', type, bytes] = line.split(' ');
    const size = Number(bytes);
    if (type !== 'blob') yield [id, { reason: 'unreadable', detail: 'git lacks this version' }];
    else if (size > maxBytes) {
      const detail = `${describeBytes(size)}; the limit is ${describeBytes(maxBytes)}`;
      yield [id, { reason: 'too-large', detail }];
    } else {
      batch.push({ id, size });
      batchBytes += size;
      if (batchBytes >= BATCH_BYTES) yield* flush();
    }
  }
  yield* flush();
}
