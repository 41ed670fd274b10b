import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Refusal } from '../../../src/engine/edits/edit';
import { editFile } from '../../../src/engine/edits/editFile';
import { parseAnswer } from '../../../src/engine/edits/parse/answer';
import { RedactedText } from '../../../src/engine/edits/restore';
import { FORMATS } from '../../../src/engine/model/options';
import { fakeGithubToken, fakePrivateKey } from '../../support/secrets';
import * as arbitrary from '../fit/arbitraries';
import { Project } from './project';
import { CART } from './shop';

const RUNS = Number(process.env.PROPERTY_RUNS ?? 60);

const extra = fc.constantFrom(
  '',
  '',
  `token = "${fakeGithubToken(1)}"\ntoken = "${fakeGithubToken(2)}"\n`,
  `${fakePrivateKey()}\n`,
  `${'const giant = [1, 2, 3]; '.repeat(600)}\n`,
  '// ... existing code ...\n...\n',
  '1|one\n2|two\n',
  '<<<<<<< SEARCH\na\n=======\nb\n>>>>>>> REPLACE\n',
  '--- a/x.ts\n+++ b/x.ts\n@@ -1 +1 @@\n-a\n+b\n',
);
const files = fc
  .tuple(arbitrary.items, fc.infiniteStream(fc.tuple(extra, fc.constantFrom('\n', '\n', '\r\n'))))
  .map(([items, extras]) =>
    Object.fromEntries(
      items.slice(0, 6).map(({ path, document }) => {
        const [start, lineEnd] = extras.next().value;
        return [path, (start + document.text).replaceAll('\n', lineEnd)];
      }),
    ),
  );
const settings = fc.record({
  budget: fc.oneof(fc.integer({ min: 400, max: 3_000 }), fc.constant(1_000_000)),
  format: fc.constantFrom(...FORMATS),
  lineNumbers: fc.boolean(),
  task: fc.constantFrom(undefined, 'Why is parseUser slow?'),
});

test('a pack that is applied as an answer changes no byte', { timeout: RUNS * 1_000 }, async () => {
  let cutAndRead = 0;
  const property = fc.asyncProperty(files, settings, fc.boolean(), async (files, settings, hasRecord) => {
    const project = new Project(files);
    const { text, report } = await project.send(settings);
    if (!hasRecord) project.forget();
    const { changes, unchanged } = await project.apply(text);
    expect(changes.map(({ path, after }) => [path, after])).toEqual([]);
    if (report.files.some(({ path, status }) => status === 'cut' && unchanged.includes(path))) cutAndRead++;
  });
  await fc.assert(property, { seed: 13, numRuns: RUNS, endOnFailure: true });
  expect(cutAndRead).toBeGreaterThan(RUNS / 10);
});

const LINES = CART.split('\n');
const LEFTOVERS = [
  '[lines 3-9 omitted]',
  '[line 1 omitted]',
  '// [lines 10-29 omitted]',
  'import { [rest of line 1 omitted]',
  '// ... existing code ...',
  'run(); // ... existing code ...',
  'key = "[REDACTED: token]"',
];
const SYNTAX = [
  ...['```', '```ts', '````', '  ```', '```diff', '~~~', 'cart.ts', '**cart.ts**', 'Before:', 'After:'],
  ...['<<<<<<< SEARCH', '=======', '>>>>>>> REPLACE', '<file path="cart.ts">', '</file>', '<think>'],
  ...[
    '--- a/cart.ts',
    '+++ b/cart.ts',
    '+++ /dev/null',
    'diff --git "a/\\303" b',
    '@@',
    '@@ -99999999999,0 +1 @@',
  ],
  ...[
    '*** Begin Patch',
    '*** Update File: cart.ts',
    '*** Add File: cart.ts',
    '*** End of File',
    '*** End Patch',
  ],
  ...['[lines 9-3 omitted]', '[lines 0-99999999999 omitted]', '7|', '\t', '...'],
];
const noise = fc.oneof(fc.constantFrom(...LEFTOVERS, ...SYNTAX), fc.string({ unit: 'binary' }), fc.string());
const run = fc
  .tuple(fc.nat(LINES.length), fc.nat(LINES.length))
  .map(([at, count]) => LINES.slice(at, at + count));
const body = fc
  .array(
    fc.oneof(
      run,
      run,
      noise.map((line) => [line]),
    ),
    { maxLength: 4 },
  )
  .map((all) => all.flat());
const signed = (sign: string, lines: string[]) => lines.map((line) => sign + line);
const part = fc
  .tuple(run, body, fc.nat(5))
  .map(
    ([old, lines, form]) =>
      [
        ['cart.ts', '<<<<<<< SEARCH', ...old, '=======', ...lines, '>>>>>>> REPLACE'],
        ['--- a/cart.ts', '+++ b/cart.ts', '@@ -3 +3 @@', ...signed('-', old), ...signed('+', lines)],
        ['*** Update File: cart.ts', ...signed(' ', old), ...signed('+', lines), '*** End Patch'],
        ['<file path="cart.ts">', ...LINES.toSpliced(old.length, 1, ...lines), '</file>'],
        ['cart.ts', '```', '// ...', ...old, ...lines, '// ...', '```'],
        lines,
      ][form],
  );
const answer = fc
  .tuple(
    fc.array(part, { minLength: 1, maxLength: 2 }),
    fc.array(fc.tuple(fc.nat(60), noise), { maxLength: 2 }),
  )
  .map(([parts, slips]) =>
    slips.reduce((lines, [at, line]) => lines.toSpliced(at, 0, line), parts.flat()).join('\n'),
  );

test('any answer is applied or refused, and no placeholder is written', { timeout: RUNS * 1_000 }, () => {
  const counts = { written: 0, refused: 0 };
  const property = fc.property(answer, (answer) => {
    const { edits } = parseAnswer(answer, (path) => path === 'cart.ts');
    const file = new RedactedText(CART, { text: CART, redactions: [] });
    try {
      const { text = '' } = editFile(file, { path: 'cart.ts', versions: [] }, edits);
      expect(text).not.toMatch(/omitted\]|existing code|\[REDACTED/);
      if (text !== CART) counts.written++;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      counts.refused++;
    }
  });
  fc.assert(property, { seed: 13, numRuns: RUNS * 30 });
  expect(Math.min(counts.written, counts.refused)).toBeGreaterThan(RUNS * 3);
});
