import { once } from '../engine/model/memoize';
import { diskAnd } from '../node/platform/disk';
import type { FileSystem } from '../node/platform/fileSystem';
import { LIMITS } from '../node/platform/limits';

export const STANDARD_INPUT = 'input:stdin';

export const FILE_SYSTEM = diskAnd(standardInput());

/** Standard input as a file, so that it is decoded, limited and redacted like any other. */
function standardInput(): FileSystem {
  const bytes = once(async () => {
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > LIMITS.fileBytes) break;
    }
    return Buffer.concat(chunks);
  });
  return {
    stat: async () => ({ kind: 'file', size: (await bytes()).length, stamp: '' }),
    list: () => Promise.resolve([]),
    read: bytes,
  };
}
