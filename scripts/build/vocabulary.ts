import cl100k from 'js-tiktoken/ranks/cl100k_base';
import o200k from 'js-tiktoken/ranks/o200k_base';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { Encoding } from '../../src/engine/model/tokenizer';
import { buildTable } from '../../src/engine/tokens/table';
import { replaceFile } from './replaceFile';

const RANKS: Record<Encoding, string> = { o200k_base: o200k.bpe_ranks, cl100k_base: cl100k.bpe_ranks };

/** The Unicode version that tiktoken splits text by. Another would change the counts of newer letters. */
const UNICODE_VERSION = '16.0.0';
const UNICODE_PACKAGE = 'regenerate-unicode-properties';

const load = createRequire(import.meta.url);

/** Writes `<folder>/<encoding>.bin` for every encoding, and returns the files' names. */
export async function writeVocabularies(folder: string): Promise<string[]> {
  return Promise.all(
    (Object.keys(RANKS) as Encoding[]).map(async (encoding) => {
      const name = `${encoding}.bin`;
      await replaceFile(join(folder, name), buildVocabulary(encoding));
      return name;
    }),
  );
}

export function buildVocabulary(encoding: Encoding): Uint8Array {
  const version = load(`${UNICODE_PACKAGE}/unicode-version.js`) as string;
  if (version !== UNICODE_VERSION) {
    throw new Error(`${UNICODE_PACKAGE} holds Unicode ${version}, but exact counts need ${UNICODE_VERSION}.`);
  }
  return buildTable(encoding, RANKS[encoding], codePointsWith);
}

function codePointsWith(property: string): number[] {
  const data = load(`${UNICODE_PACKAGE}/${property}.js`) as { characters: { toArray(): number[] } };
  return data.characters.toArray();
}
