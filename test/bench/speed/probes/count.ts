// Loads one counter in a fresh process and counts a file of texts twice.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { loadCounter } from '../../../../src/node/platform/vocabulary';

export interface Counting {
  loadMs: number;
  firstMs: number;
  warmMs: number;
  tokens: number;
}

const [dist, counter, file] = process.argv.slice(2);

function load(): (text: string) => number {
  if (counter === 'ours') return loadCounter(dist, 'o200k_base').count;
  const { countTokens } = createRequire(__filename)('gpt-tokenizer/encoding/o200k_base');
  const options = { disallowedSpecial: new Set() };
  return (text) => countTokens(text, options);
}

function timed<T>(work: () => T): [T, number] {
  const started = performance.now();
  return [work(), performance.now() - started];
}

const [count, loadMs] = timed(() => {
  const loaded = load();
  loaded('ready');
  return loaded;
});
const texts: string[] = JSON.parse(readFileSync(file, 'utf8'));
const countAll = () => texts.reduce((tokens, text) => tokens + count(text), 0);
const [tokens, firstMs] = timed(countAll);
const [, warmMs] = timed(countAll);
console.log(JSON.stringify({ loadMs, firstMs, warmMs, tokens } satisfies Counting));
