// V8's bytecode for a bundle, in a file beside it. It spares the 80 ms of compiling at each start.
import { readFileSync } from 'node:fs';
import Module from 'node:module';
import { Script } from 'node:vm';
import { crc32 } from 'node:zlib';

const CHECKSUM_BYTES = 4;

export const CLI_BUNDLE = 'commands.js';

export function codeCachePathOf(bundle: string): string {
  return bundle.replace(/\.js$/, '.bytecode');
}

/** It evaluates to the module's function. V8 compiles the source if the bytecode is from another version of it. */
export function scriptOf(bundle: string): Script {
  const source = readFileSync(bundle);
  return compile(bundle, source, readBytecode(bundle, source));
}

/** For the build too, since bytecode fits only the very text that it was compiled from. */
export function compile(bundle: string, source: Buffer, cachedData?: Buffer): Script {
  return new Script(Module.wrap(source.toString()), { filename: bundle, cachedData });
}

/** What to store. V8 checks only the source's length, and would run damaged bytecode, so a checksum covers both. */
export function withChecksum(bytecode: Buffer, source: Buffer): Buffer {
  const checksum = Buffer.alloc(CHECKSUM_BYTES);
  checksum.writeUInt32LE(checksumOf(bytecode, source));
  return Buffer.concat([bytecode, checksum]);
}

function readBytecode(bundle: string, source: Buffer): Buffer | undefined {
  try {
    const stored = readFileSync(codeCachePathOf(bundle));
    const bytecode = stored.subarray(0, -CHECKSUM_BYTES);
    return stored.readUInt32LE(bytecode.length) === checksumOf(bytecode, source) ? bytecode : undefined;
  } catch {
    return undefined;
  }
}

function checksumOf(bytecode: Buffer, source: Buffer): number {
  return crc32(bytecode, crc32(source));
}
