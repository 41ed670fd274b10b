import { expect, it } from 'vitest';
import {
  describeOverflow,
  describePack,
  describePart,
  withReadNotes,
} from '../../../../src/vscode/services/ui/wording';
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

it('counts the redacted secrets, and the allowed ones that were not cut', () => {
  const secrets = [{ allowed: false }, { allowed: true, line: 2 }, { allowed: true, line: 9 }];
  const files = [file('a.ts', 100, { secrets, kept: [[1, 5]] })];
  expect(withReadNotes('Copied.', { ...report, files })).toBe(
    '1 allowed secret included. 1 secret redacted. Copied.',
  );
  expect(withReadNotes('Copied.', report)).toBe('Copied.');
  expect(withReadNotes('Copied.', { ...report, secretsInTask: ['JWT'] })).toBe(
    'The task seems to hold a secret (JWT), and is not redacted. Copied.',
  );
});

it("warns of a pack or a budget above the model's limit", () => {
  expect(
    [7_000, 7_950, 8_000].map((inputLimit) => describeOverflow(report, { name: 'M', inputLimit })),
  ).toEqual([
    ['That is more than the 7,000 tokens that M accepts.'],
    ['It fits, but the budget is above the 7,950 tokens that M accepts.'],
    [],
  ]);
});

it('says that parts hold it all only when they do', () => {
  const parts = [{ text: '', tokens: 50 }];
  expect(describePart({ parts, report: { ...report, files: [file('a.ts')] } }, 0)).toBe(
    'Copied it all in one part (50 tokens).',
  );
  const note = 'Not whole, because of a cap, chosen lines or Map Only: b.ts.';
  expect(describePart({ parts, report }, 0)).toBe(`Copied one part (50 tokens). ${note}`);
  expect(describePart({ parts: [...parts, ...parts], report }, 1)).toBe(
    `Copied part 2 of 2, the last (50 tokens). ${note}`,
  );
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
