// What must survive an edit: secrets, omitted lines, the user's later changes and line ends.
import { describe, expect, test } from 'vitest';
import { fakeGithubToken, fakePrivateKey } from '../../support/secrets';
import { block, type Case, check, whole } from './check';
import { CART, FIXED_CART } from './shop';

function cases(title: string, files: Case['files'], table: Record<string, Partial<Case>>) {
  describe(title, () => {
    test.each(Object.entries(table))('%s', (_, given) => check({ files, answer: '', ...given }));
  });
}

/** The pack's only file, returned with a change. */
const returned = (from: string | RegExp, to: string) => (pack: string) => {
  const file = /<file path[^]*<\/file>/.exec(pack)![0];
  expect(file).toMatch(from);
  return file.replace(from, to);
};
const labelIn = (pack: string) => /token = '(\[REDACTED: [^\]]+\])/.exec(pack)![1];

const CONFIG = [
  "const host = 'example.org';",
  `const token = '${fakeGithubToken(1)}';`,
  'const retries = 3;',
  `const backup = '${fakeGithubToken(2)}';`,
  `const key = \`${fakePrivateKey()}\`;`,
  'export { host, retries };',
  '',
].join('\n');

cases(
  'redactions',
  { 'config.ts': CONFIG },
  {
    'a whole file keeps the values': {
      answer: returned('retries = 3', 'retries = 5'),
      changed: { 'config.ts': CONFIG.replace('retries = 3', 'retries = 5') },
    },
    'a changed line gets its value back': {
      answer: (pack) =>
        block('config.ts', `const token = '${labelIn(pack)}';`, `let token = '${labelIn(pack)}';`),
      changed: { 'config.ts': CONFIG.replace('const token', 'let token') },
    },
    'two changed lines each get their own': {
      answer: returned(/const (?=token|backup)(\w+)([^]*)const backup/, 'let $1$2let backup'),
      changed: { 'config.ts': CONFIG.replace(/const (?=token|backup)/g, 'let ') },
    },
    'a value can be removed': {
      answer: returned(/token = '.*'/, 'token = process.env.TOKEN'),
      changed: { 'config.ts': CONFIG.replace(/token = '.*'/, 'token = process.env.TOKEN') },
    },
    'a value is not copied to a new line': {
      answer: (pack) =>
        block('config.ts', 'const retries = 3;', `const retries = 3;\nlog('${labelIn(pack)}');`),
      refused: { 'config.ts': 'redacted value' },
    },
    'nor to a new file': {
      answer: (pack) => block('other.ts', '', `export const token = '${labelIn(pack)}';`),
      refused: { 'other.ts': 'redacted value' },
    },
    'a placeholder that the model shortened': {
      answer: returned(/token = '.*'/, "token = '[REDACTED]'"),
      refused: { 'config.ts': 'redacted value' },
    },
  },
);

const STEPS = Array.from(
  { length: 40 },
  (_, at) =>
    `export function step${at}(input: number) {\n  const scaled = input * ${at};\n  return scaled + ${at};\n}\n`,
).join('\n');
const CUT = { budget: 500, task: 'Fix step20' };
const FIXED_STEPS = STEPS.replace('input * 20;', 'input * 21;');
const fixStep = (pack: string) => {
  expect(pack).toMatch(/^\[lines \d+-\d+ omitted\]$/m);
  return returned('input * 20;', 'input * 21;')(pack);
};

cases(
  'markers',
  { 'steps.ts': STEPS },
  {
    'stand for the lines that were cut': { sent: CUT, answer: fixStep, changed: { 'steps.ts': FIXED_STEPS } },
    'with line numbers': {
      sent: { ...CUT, lineNumbers: true },
      answer: fixStep,
      changed: { 'steps.ts': FIXED_STEPS },
    },
    'of one line, with no record': {
      sent: false,
      answer: whole('steps.ts', FIXED_STEPS.replace('  const scaled = input * 0;', '[line 2 omitted]')),
      changed: { 'steps.ts': FIXED_STEPS },
    },
    'after lines were added above': {
      sent: CUT,
      since: { 'steps.ts': `// Steps.\n\n${STEPS}` },
      answer: fixStep,
      changed: { 'steps.ts': `// Steps.\n\n${FIXED_STEPS}` },
    },
    'with no record, after the file has shifted': {
      sent: false,
      since: { 'steps.ts': `// Steps.\n\n${STEPS}` },
      answer: whole(
        'steps.ts',
        `[lines 1-100 omitted]\n${FIXED_STEPS.split('\n').slice(100, 104).join('\n')}\n[lines 105-199 omitted]\n`,
      ),
      refused: { 'steps.ts': 'markers' },
    },
    'that the model dropped': {
      sent: CUT,
      answer: (pack) => fixStep(pack).replace(/^\[lines? .*\n/gm, ''),
      refused: { 'steps.ts': '' },
    },
    'in a replacement': {
      answer: block('steps.ts', '  return scaled + 7;', '[lines 3-9 omitted]'),
      refused: { 'steps.ts': 'stands for other lines' },
    },
  },
);

const fix = block('cart.ts', '    sum += item.price;', '    sum += item.price * item.quantity;');
const cheaper = (text: string) => text.replace('> 50', '> 40');
const rewritten = CART.replace('item.price;', 'item.cost;');

cases(
  'a file that has changed since it was sent',
  { 'cart.ts': CART },
  {
    'a whole file is rebased': {
      since: { 'cart.ts': cheaper(CART) },
      answer: whole('cart.ts', FIXED_CART),
      changed: { 'cart.ts': cheaper(FIXED_CART) },
    },
    'a block is rebased': {
      since: { 'cart.ts': cheaper(CART) },
      answer: fix,
      changed: { 'cart.ts': cheaper(FIXED_CART) },
    },
    'a whole file conflicts': {
      since: { 'cart.ts': rewritten },
      answer: whole('cart.ts', FIXED_CART),
      refused: { 'cart.ts': 'has changed' },
    },
    'a block conflicts': {
      since: { 'cart.ts': rewritten },
      answer: fix,
      refused: { 'cart.ts': 'not in the file' },
    },
    'gaps conflict': {
      since: { 'cart.ts': rewritten },
      answer: whole('cart.ts', `// ...\n${FIXED_CART.split('\n').slice(8, 15).join('\n')}\n// ...\n`),
      refused: { 'cart.ts': 'has changed' },
    },
    'it is not deleted': {
      since: { 'cart.ts': rewritten },
      answer: '*** Begin Patch\n*** Delete File: cart.ts\n*** End Patch\n',
      refused: { 'cart.ts': 'has changed' },
    },
  },
);

describe.each<[string, (text: string) => string]>([
  ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
  ['no final newline', (text) => text.trimEnd()],
  ['a byte order mark', (text) => `\uFEFF${text}`],
  ['mixed line ends', (text) => text.replace('\n\n', '\n\r\n')],
])('a file with %s keeps that', (_, stored) => {
  const appended = `${FIXED_CART}export default total;\n`;
  const last = '  return subtotal(items) + shipping(items);\n}';
  test.each([
    ['blocks', fix + block('cart.ts', last, `${last}\nexport default total;`)],
    ['a whole file', whole('cart.ts', appended)],
  ])('after %s', (_, answer) =>
    check({ files: { 'cart.ts': stored(CART) }, answer, changed: { 'cart.ts': stored(appended) } }),
  );
});

cases(
  'a second time, with no record',
  { 'list.txt': 'apple\npear\nplum\n' },
  {
    'an insertion whose search is still there': {
      sent: false,
      answer: block('list.txt', 'pear', 'pear\nquince'),
      changed: { 'list.txt': 'apple\npear\nquince\nplum\n' },
    },
    'a line that moves': {
      sent: false,
      answer: block('list.txt', 'apple', '') + block('list.txt', 'plum', 'plum\napple'),
      changed: { 'list.txt': 'pear\nplum\napple\n' },
    },
  },
);

test('a line added between gaps goes into its own function, though the next one starts alike', () => {
  const body = '  var x = f();\n  return x;\n}\n';
  const files = { 'm.js': `'use strict';\n\nfunction a() {\n${body}\nfunction b() {\n${body}` };
  const gap = '// ... existing code ...';
  return check({
    files,
    answer: `m.js\n\`\`\`js\n${gap}\nfunction a() {\n  log();\n  var x = f();\n${gap}\n\`\`\`\n`,
    changed: { 'm.js': files['m.js'].replace('a() {\n', '$&  log();\n') },
  });
});
