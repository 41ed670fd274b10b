import { readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { VectorCache } from '../../../src/node/embeddings/vectorCache';
import { folderWith } from '../../support/folders';

test('a torn or mixed-up file is a miss, and can be written again', () => {
  const cache = folderWith();
  const writer = new VectorCache(cache);
  const vector = Float32Array.of(1, -2, 0.5);
  const path = join(cache, 'vectors-v1/ab/cd');
  writer.set('abcd', vector);
  const whole = readFileSync(path);
  for (const torn of [whole.subarray(0, 0), whole.subarray(0, -4), Buffer.from(whole).fill(7, 10, 11)]) {
    writeFileSync(path, torn);
    expect(new VectorCache(cache).get('abcd')).toBeUndefined();
  }
  writer.set('abcd', vector);
  expect(new VectorCache(cache).get('abcd')).toEqual(vector);
});

test('drops what was used longest ago', () => {
  const cache = folderWith();
  const writer = new VectorCache(cache);
  const folder = join(cache, 'vectors-v1/ab');
  const tenthOfFolder = new Float32Array(25_000);
  for (let index = 0; index < 16; index++) {
    writer.set(`ab${index}`, tenthOfFolder);
    utimesSync(join(folder, String(index)), index, index);
  }
  new VectorCache(cache).get('ab0');
  writer.set('ab16', tenthOfFolder);
  const kept = readdirSync(folder).map(Number);
  expect(kept.sort((a, b) => a - b)).toEqual([0, 8, 9, 10, 11, 12, 13, 14, 15, 16]);
});
