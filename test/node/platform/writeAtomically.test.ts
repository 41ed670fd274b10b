import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { writeAtomically } from '../../../src/node/platform/writeAtomically';
import { folderWith } from '../../support/folders';

describe.skipIf(process.platform === 'win32')('writeAtomically', () => {
  test('writes through a link, keeps the mode and leaves no other file', () => {
    const folder = folderWith({ target: 'a longer old text' });
    const [link, target] = [join(folder, 'link'), join(folder, 'target')];
    chmodSync(target, 0o660);
    symlinkSync('target', link);
    writeAtomically(link, 'nëw', { flush: true });
    expect(readFileSync(target, 'utf8')).toBe('nëw');
    expect(statSync(target).mode & 0o777).toBe(0o660);
    expect(lstatSync(link).isSymbolicLink()).toBe(true);
    expect(readdirSync(folder)).toEqual(['link', 'target']);
  });

  test.each([244, 245, 255])('writes a name of %i bytes', (length) => {
    const path = join(folderWith(), 'a'.repeat(length));
    writeAtomically(path, 'text');
    expect(readFileSync(path, 'utf8')).toBe('text');
  });

  test.skipIf(process.getuid?.() === 0)('refuses a read-only file', () => {
    const path = join(folderWith({ a: 'old' }), 'a');
    chmodSync(path, 0o444);
    expect(() => writeAtomically(path, 'new')).toThrow(/EACCES/);
    expect(readFileSync(path, 'utf8')).toBe('old');
  });
});
