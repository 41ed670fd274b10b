import { describe, expect, it } from 'vitest';
import { buildVocabulary } from '../../../scripts/build/vocabulary';
import { createCounter } from '../../../src/engine/tokens/createCounter';
import { buildTable } from '../../../src/engine/tokens/table';

const table = buildVocabulary('cl100k_base');

function withByteChanged(at: number) {
  const copy = table.slice();
  copy[at] ^= 0x80;
  return copy;
}

describe('a stored table', () => {
  it('opens at any alignment', () => {
    const shifted = Buffer.concat([Buffer.of(0), table]).subarray(1);
    expect(createCounter('cl100k_base', shifted).count('hello world')).toBe(2);
  });

  it.each([
    ['no bytes', new Uint8Array(), 'not a vocabulary table'],
    ['other bytes', new TextEncoder().encode('<html>Not found</html>'), 'not a vocabulary table'],
    ['another version', withByteChanged(4), 'not version 1'],
    ['a lost end', table.subarray(0, -1), 'checksum'],
    ['a changed header', withByteChanged(16), 'checksum'],
    ['a changed middle', withByteChanged(3_000_000), 'checksum'],
    ['a changed end', withByteChanged(table.length - 1), 'checksum'],
  ])('is refused with %s', (_, bytes, reason) => {
    expect(() => createCounter('cl100k_base', bytes)).toThrow(reason);
  });

  it('is refused for another encoding', () => {
    expect(() => createCounter('o200k_base', table)).toThrow('another encoding');
  });
});

describe('buildTable', () => {
  it.each([
    ['a gap in the ranks', '! 0 YQ==\n! 2 Yg==', 'do not go on from 1'],
    ['a token that is too long', `! 0 ${btoa('a'.repeat(129))}`, 'than the table format holds'],
  ])('refuses %s', (_, ranks, reason) => {
    expect(() => buildTable('o200k_base', ranks, () => [])).toThrow(reason);
  });
});
