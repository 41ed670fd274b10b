import * as esbuild from 'esbuild';
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { ROOT } from '../paths';
import { replaceFile } from './replaceFile';
import { writeVocabularies } from './vocabulary';

/** The packages whose data ends up in the tables. */
export const VOCABULARY_PACKAGES = [
  'node_modules/js-tiktoken/package.json',
  'node_modules/regenerate-unicode-properties/package.json',
];

/** Writes the token tables, unless the code and the data that made those in `folder` are unchanged. */
export async function updateVocabularies(folder: string): Promise<void> {
  const stampFile = path.join(folder, '.stamp');
  const stamp = await sourceHash();
  const [lastStamp, ...lastNames] = (await readFile(stampFile, 'utf8').catch(() => '')).split('\n');
  if (lastStamp === stamp && lastNames.every((name) => existsSync(path.join(folder, name)))) return;
  const names = await writeVocabularies(folder);
  await replaceFile(stampFile, [stamp, ...names].join('\n'));
}

async function sourceHash(): Promise<string> {
  // Bundling the generator gathers all of our code that it imports.
  const { outputFiles } = await esbuild.build({
    absWorkingDir: ROOT,
    entryPoints: ['scripts/build/vocabulary.ts'],
    bundle: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
    write: false,
  });
  const hash = createHash('sha256');
  for (const manifest of VOCABULARY_PACKAGES) hash.update(await readFile(path.join(ROOT, manifest)));
  for (const file of outputFiles) hash.update(file.contents);
  return hash.digest('hex');
}
