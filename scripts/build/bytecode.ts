import { readFile } from 'node:fs/promises';
import { setFlagsFromString } from 'node:v8';
import { codeCachePathOf, compile, withChecksum } from '../../src/cli/codeCache';
import { replaceFile } from './replaceFile';

/** Compiles every function of a bundle for the Node that runs the build. */
export async function writeBytecode(bundle: string): Promise<void> {
  const source = await readFile(bundle);
  // V8 would compile a function only at its first call. The flag is undone first, since the result records all flags.
  setFlagsFromString('--no-lazy');
  const script = compile(bundle, source);
  setFlagsFromString('--lazy');
  await replaceFile(codeCachePathOf(bundle), withChecksum(script.createCachedData(), source));
}
