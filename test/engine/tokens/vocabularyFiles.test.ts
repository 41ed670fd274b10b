import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { buildVocabulary, writeVocabularies } from '../../../scripts/build/vocabulary';
import { loadCounter } from '../../../src/node/platform/vocabulary';
import { referenceCount } from '../../support/counters';
import { ENCODINGS } from './texts';

const root = mkdtempSync(join(tmpdir(), 'context-fit-'));
const assets = join(root, 'dist');
const folder = join(assets, 'vocab');

beforeAll(() => writeVocabularies(folder));
afterAll(() => rmSync(root, { recursive: true }));

it.each(ENCODINGS)('loads %s from the file that the build wrote, once', (encoding) => {
  const text = 'Привет, мир! 你好，世界';
  const counter = loadCounter(assets, encoding);
  expect(counter.encoding).toBe(encoding);
  expect(counter.count(text)).toBe(referenceCount(text, encoding));
  expect(loadCounter(assets, encoding)).toBe(counter);
});

it('builds the same bytes each time', () => {
  expect(readFileSync(join(folder, 'cl100k_base.bin')).equals(buildVocabulary('cl100k_base'))).toBe(true);
});

it('names a missing file', () => {
  expect(() => loadCounter(root, 'o200k_base')).toThrow(
    `${join(root, 'vocab', 'o200k_base.bin')}: it is missing`,
  );
});

it('names a damaged file, and loads it once it is repaired', () => {
  const damaged = join(root, 'damaged');
  const file = join(damaged, 'vocab', 'o200k_base.bin');
  const bytes = readFileSync(join(folder, 'o200k_base.bin'));
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, bytes.subarray(0, 1000));
  expect(() => loadCounter(damaged, 'o200k_base')).toThrow(`${file}: its checksum is wrong`);
  writeFileSync(file, bytes);
  expect(loadCounter(damaged, 'o200k_base').count('hello world')).toBe(2);
});
