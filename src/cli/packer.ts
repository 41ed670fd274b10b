import { grouped } from '../engine/model/numbers';
import { LocalPacker } from '../node/packer/localPacker';
import { diskAnd } from '../node/platform/disk';
import type { FileSystem } from '../node/platform/fileSystem';
import { LIMITS } from '../node/platform/limits';
import type { RunOptions } from '../node/platform/yieldToEventLoop';

export interface Run {
  readonly packer: LocalPacker;
  /** The disk and standard input. */
  readonly fileSystem: FileSystem;
  readonly options: RunOptions;
}

const PROGRESS_INTERVAL_MS = 250;
const CLEAR_LINE = '\r\x1b[K';

/** Runs `work` with a progress line on a terminal. */
export async function withPacker<T>(work: (run: Run) => Promise<T>): Promise<T> {
  const fileSystem = diskAnd(standardInput());
  const packer = new LocalPacker({ fileSystem, assets: __dirname });
  const run = (options: RunOptions): Promise<T> =>
    work({ packer, fileSystem, options }).finally(() => packer.flush());
  if (!process.stderr.isTTY) return run({});

  let quietUntil = performance.now() + PROGRESS_INTERVAL_MS;
  const onProgress: RunOptions['onProgress'] = ({ activity, done, total }) => {
    if (performance.now() < quietUntil) return;
    quietUntil = performance.now() + PROGRESS_INTERVAL_MS;
    process.stderr.write(`${CLEAR_LINE}${activity}: ${grouped(done)} of ${grouped(total)}`);
  };
  try {
    return await run({ onProgress });
  } finally {
    process.stderr.write(CLEAR_LINE);
  }
}

/** Standard input as a file, so that it is decoded, limited and redacted like any other. */
function standardInput(): FileSystem {
  let bytes: Promise<Buffer> | undefined;
  const read = (): Promise<Buffer> => (bytes ??= readToLimit(process.stdin));
  return {
    async stat() {
      const { length } = await read();
      return { kind: 'file', size: length > LIMITS.fileBytes ? Infinity : length, stamp: '' };
    },
    list: () => Promise.resolve([]),
    read,
  };
}

/** Stops once it has more than a file may hold, since a stream need not end. */
export async function readToLimit(stream: AsyncIterable<Buffer>): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > LIMITS.fileBytes) break;
  }
  return Buffer.concat(chunks);
}
