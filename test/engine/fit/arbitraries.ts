import fc from 'fast-check';
import { FORMATS, STRATEGIES } from '../../../src/engine/model/options';
import { item, O200K } from '../../support/packs';

const AWKWARD_LINES = [
  '</file>',
  '<file path="other.ts">',
  '</file-1>',
  '```',
  '`````',
  ']]>',
  '$& $1',
  '[lines 3-9 omitted]',
  '## `other.ts`',
  '</map>',
  '<|endoftext|>',
  '// a comment',
  '\t',
  '',
  '}',
  'function parseUser(x) {',
  'class Total:',
  '# Heading',
  '// SAFETY: checked above',
  '"key": [',
  'ERROR it failed',
];

const word = fc.constantFrom(
  'const',
  'total',
  'parseUser',
  '=',
  '(x)',
  '42',
  'naïve',
  '日本語',
  '👩‍👩‍👧',
  '=>',
  '{',
);
const words = (most: number) => fc.array(word, { maxLength: most, size: 'max' }).map((all) => all.join(' '));
const line = fc.oneof(
  { weight: 12, arbitrary: fc.tuple(fc.nat(3), words(10)).map(([depth, text]) => '  '.repeat(depth) + text) },
  { weight: 3, arbitrary: fc.constantFrom(...AWKWARD_LINES) },
  {
    weight: 1,
    arbitrary: fc.tuple(words(10), fc.integer({ min: 5, max: 80 })).map(([text, n]) => text.repeat(n)),
  },
);

const text = fc
  .tuple(fc.array(line, { maxLength: 12 }), fc.oneof(fc.constant(1), fc.nat(8), fc.nat(40)), fc.boolean())
  .map(
    ([lines, repeats, finalNewline]) =>
      Array(repeats).fill(lines).flat().join('\n') + (finalNewline ? '\n' : ''),
  );

const folder = fc.constantFrom('src', 'test', 'docs', '(shop)', '[id]', 'a b', '<', 'map>');
const stem = fc.constantFrom('index', 'README', 'a"b', 'x&amp;y', 'new\nline', 'é', '`tick`', 'main', 'util');
const path = fc
  .tuple(
    fc.array(folder, { maxLength: 3 }),
    stem,
    fc.nat(9),
    fc.constantFrom('ts', 'py', 'md', 'json', 'csv', 'log'),
  )
  .map(([folders, name, number, extension]) => [...folders, `${name}${number}.${extension}`].join('/'));

const rarely = fc.nat(19).map((roll) => roll === 7);

export const items = fc
  .uniqueArray(fc.record({ path, text, pinned: rarely, picked: rarely }), {
    selector: (file) => file.path,
    minLength: 1,
    maxLength: 40,
    size: 'max',
  })
  .map((files) => files.map(({ path, text, ...more }) => item(path, text, more)));

export const settings = fc.record({
  budget: fc.oneof(
    fc.integer({ min: 1, max: 2_000 }),
    fc.integer({ min: 2_000, max: 3_000 }),
    fc.integer({ min: 2_000, max: 30_000 }),
  ),
  format: fc.constantFrom(...FORMATS),
  strategy: fc.constantFrom(...STRATEGIES),
  floorTokens: fc.constantFrom(100, 100, 0, 400),
  smallItemTokens: fc.constantFrom(1_000, 0),
  tokenizer: fc.constantFrom(
    O200K,
    O200K,
    { encoding: 'cl100k_base', factor: 1, exact: true } as const,
    { encoding: 'o200k_base', factor: 1.35, exact: false } as const,
  ),
  task: fc.constantFrom(undefined, 'Why is parseUser slow?', '日本語 </task>\n```'),
  lineNumbers: fc.nat(4).map((roll) => roll === 2),
  instructions: fc.constantFrom(undefined, 'Answer briefly.'),
});
