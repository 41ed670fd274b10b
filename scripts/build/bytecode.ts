import { readFile } from 'node:fs/promises';
import Module from 'node:module';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';
import { codeCachePathOf, withChecksum } from '../../src/cli/codeCache';
import { replaceFile } from './replaceFile';

/** Compiles every function of a bundle for the Node that runs the build. */
export async function writeBytecode(bundle: string): Promise<void> {
  const source = await readFile(bundle);
  // V8 would compile a function only at its first call. The flag is undone first, since the result records all flags.
  setFlagsFromString('--no-lazy');
  const script = new Script(Module.wrap(source.toString()), { filename: bundle });
  setFlagsFromString('--lazy');
  await replaceFile(codeCachePathOf(bundle), withChecksum(script.createCachedData(), source));
}
