import { createHash } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { counterFor, referenceCount } from '../../support/counters';
import { ENCODINGS } from './texts';

const MEGABYTE = 1_000_000;

const noise = (length: number) => createHash('shake256', { outputLength: length }).update('seed').digest();

/** Each makes about `bytes` of UTF-8. */
const TEXTS = Object.entries({
  'one letter': (bytes: number) => 'a'.repeat(bytes),
  spaces: (bytes: number) => ' '.repeat(bytes),
  'equals signs': (bytes: number) => '='.repeat(bytes),
  'Chinese without punctuation': (bytes: number) =>
    Array.from(noise(Math.floor(bytes / 3)), (n) => '的一是不了人我在有他这中大来国们龘鱻'[n % 18]).join(''),
  base64: (bytes: number) => noise(bytes * 0.75).toString('base64'),
});

/** Recorded from gpt-tokenizer 4.1.2, which takes seconds on each; tiktoken's time is quadratic. */
const MEGABYTE_COUNTS = {
  'one letter': { o200k_base: 125_000, cl100k_base: 125_000 },
  spaces: { o200k_base: 7_813, cl100k_base: 7_813 },
  'equals signs': { o200k_base: 15_625, cl100k_base: 15_625 },
  'Chinese without punctuation': { o200k_base: 358_471, cl100k_base: 385_231 },
  base64: { o200k_base: 682_704, cl100k_base: 717_423 },
};

describe.each(ENCODINGS)('giant pieces in %s', (encoding) => {
  it.each(TEXTS)('5 KB of %s equals tiktoken', (_, make) => {
    expect(counterFor(encoding).count(make(5000))).toBe(referenceCount(make(5000), encoding));
  });

  it.each(TEXTS)('1 MB of %s equals gpt-tokenizer', (name, make) => {
    expect(counterFor(encoding).count(make(MEGABYTE))).toBe(MEGABYTE_COUNTS[name][encoding]);
  });
});
