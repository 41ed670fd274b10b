import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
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

describe.each(ENCODINGS)('giant pieces in %s', (encoding) => {
  it.each(TEXTS)('5 KB of %s equals tiktoken', (_, make) => {
    expect(counterFor(encoding).count(make(5000))).toBe(referenceCount(make(5000), encoding));
  });
});

// tiktoken takes quadratic time on these. The merge is the same code for both encodings, so one will do.
it.each(TEXTS)('1 MB of %s equals gpt-tokenizer', (_, make) => {
  const text = make(MEGABYTE);
  expect(counterFor('o200k_base').count(text)).toBe(countTokens(text));
});
