import { expect, it } from 'vitest';
import { describePack, withReadNotes } from '../../../../src/vscode/services/ui/wording';
import { file, fitOf } from '../../fits';

const { report } = fitOf({ files: [file('a.ts'), file('b.ts', 900, { keptTokens: 90 })] });

it('says how large a pack is, what was cut and for which task', () => {
  expect(describePack(report, 'Fix\nthe login')).toBe(
    '7,900 of 8,000 tokens (2 files: 1 whole, 1 cut), fitted for “Fix the login”',
  );
  expect(describePack({ ...report, exact: false, skipped: [{}] })).toBe(
    '≈7,900 of 8,000 tokens (2 files: 1 whole, 1 cut; 1 skipped)',
  );
});

it('shortens a long task between characters', () => {
  expect(describePack(report, '😀'.repeat(99))).toContain(`“${'😀'.repeat(60)}…”`);
});

it('counts the redacted secrets, but not the allowed', () => {
  const files = [file('a.ts', 100, { secrets: [{ allowed: false }, { allowed: true }] })];
  expect(withReadNotes('Copied.', { ...report, files })).toBe('1 secret redacted. Copied.');
  expect(withReadNotes('Copied.', report)).toBe('Copied.');
});

it('says that an encoding is a guess, why, and how to overrule it', () => {
  const files = ['a.ts', 'b.ts'].map((name) => file(name, 100, { encodingDoubt: 'not-utf-8' }));
  expect(withReadNotes('Copied.', { ...report, files })).toBe(
    'Copied. Unsure of the encoding of 2 files (guessed: not valid UTF-8). To choose another, use Reopen with Encoding or set files.encoding.',
  );
});

it.each([
  ['(1 file, map only)', []],
  ['(2 files: 1 whole, 1 map only)', [file('a.ts')]],
  ['(3 files: 1 whole, 1 cut, 1 map only)', report.files],
])('does not count a map-only file as cut: %s', (words, others) => {
  const mapped = file('m.ts', 100, { keptTokens: 0, status: 'listed', mapOnly: true });
  expect(describePack({ ...report, files: [...others, mapped] })).toContain(words);
});
