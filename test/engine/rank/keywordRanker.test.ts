import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { FitCache } from '../../../src/engine/fit/fitCache';
import { rankPassages } from '../../../src/engine/fit/rankPassages';
import type { Item } from '../../../src/engine/text/item';
import { counterFor } from '../../support/counters';
import { item, pack } from '../../support/packs';

const counter = counterFor('o200k_base');
const options = { wantedTokens: 4_000 };

async function rank(files: Item[], task: string, cache?: FitCache) {
  return (await rankPassages(files, task, { counter, cache }, options)).map(({ file, start, end, why }) => ({
    path: file.path,
    text: file.document.text.split('\n').slice(start, end).join('\n').trim(),
    why,
  }));
}

const filler = (name: string, count = 12) =>
  Array.from(
    { length: count },
    (_, n) => `def ${name}_${n}(value):\n    if value > ${n}:\n        return value * ${n}\n    return 0\n\n`,
  ).join('');

const PARSE_USER = `def parse_user(row):
    if not row:
        raise ValueError("the record is empty")

    return Account(row[0], row[1])`;

const project = () => [
  item('README.md', '# Shop\n\nA shop.\n\n## Install\n\nRun pip.\n\n## Licence\n\nMIT.\n'),
  item('.github/workflows/ci.yml', 'jobs:\n  build:\n    steps:\n      - run: pip install .\n'),
  item('docs/billing.md', '# Billing\n\nAn invoice is rounded to cents.\n'),
  item('src/accounts.py', `${filler('alpha')}${PARSE_USER}\n\n${filler('beta')}`),
  item('src/billing.py', `${filler('gamma')}def round_invoice(total):\n    return round(total, 2)\n`),
  item(
    'src/importer.py',
    `def load(rows):\n    return [parse_user(row) for row in rows]\n\n${filler('delta')}`,
  ),
  item('src/plugins.py', `def install(plugin):\n    plugin.commit()\n\n${filler('epsilon')}`),
  item('src/scheduler.py', filler('zeta', 40)),
  item('tests/test_billing.py', 'def test_round_invoice():\n    assert round_invoice(1.234) == 1.23\n'),
];

describe('the best passage', () => {
  test.each([
    ['parseUser drops the last column', 'src/accounts.py', PARSE_USER],
    ['how does user parsing work?', 'src/accounts.py', PARSE_USER],
    ['I get "the record is empty"', 'src/accounts.py', PARSE_USER],
    ['invoices are rounded wrongly', 'src/billing.py', 'def round_invoice'],
    ['how does commit work', 'src/plugins.py', 'plugin.commit()'],
    ['why does test_round_invoice fail', 'tests/test_billing.py', 'def test_round_invoice'],
    ["update the README's install section", 'README.md', 'Run pip.'],
    ['shorten the readme', 'README.md', ''],
    ['improve the docs on invoices', 'docs/billing.md', 'An invoice'],
    ['the CI workflow should cache pip install', '.github/workflows/ci.yml', 'pip install'],
    ['fix(scheduler): crash on start', 'src/scheduler.py', 'def zeta_'],
    ['see src/scheduler.py:102', 'src/scheduler.py', 'def zeta_20('],
    [
      'Traceback:\n  File "C:\\app\\src\\scheduler.py", line 152\nTypeError',
      'src/scheduler.py',
      'def zeta_30(',
    ],
  ])('for %j is in %s', async (task, path, text) => {
    expect((await rank(project(), task))[0]).toMatchObject({ path, text: expect.stringContaining(text) });
  });

  test.each([
    ['修复用户登录失败的问题', '# 处理用户登录'],
    ['ログインのエラーを直して', '# ログイン処理'],
    ['로그인이 실패합니다', '# 로그인을 처리한다'],
    ['Ошибка при загрузке файлов', '# Загрузка файла'],
    ['la requête échoue', '# REQUÊTE du client'],
    ['la requête échoue', '# requete du client'],
    ['修复verifyToken的问题', 'verify_token()'],
  ])('for %j has %j', async (task, line) => {
    const files = [
      ...project(),
      item('src/web.py', `${filler('eta')}def handle():\n    ${line}\n    pass\n`),
    ];
    expect((await rank(files, task))[0].text).toContain(line);
  });
});

test('each reason says what matched', async () => {
  const passages = await rank(project(), 'parse_user fails at src/scheduler.py:102');
  const whyOf = (text: string) => passages.find((passage) => passage.text.includes(text))?.why;
  expect(whyOf('def parse_user')).toBe('defines parse_user, which the task names');
  expect(whyOf('def load')).toBe('matches "parse_user"');
  expect(whyOf('def zeta_20(')).toBe('holds a line that the task cites');
  expect(whyOf('def zeta_21(')).toBe('is in a file that the task names');
});

test.each([
  'quantum giraffes',
  'please fix this, it does not work',
  '???',
  '#123 https://example.com/billing',
])('%j matches nothing', async (task) => expect(await rank(project(), task)).toEqual([]));

test('a huge task and a huge line are ranked', async () => {
  const files = [...project(), item('src/blob.js', 'parse user '.repeat(500_000))];
  const log = Array.from({ length: 8_000 }, (_, n) => `worker${n} idle at a/b${n}.c`).join('\n');
  const passages = await rank(files, `parse_user fails\n${'a.'.repeat(3_000)}\n${log}`);
  expect(passages.map(({ text }) => text)).toContain(PARSE_USER);
});

test('a cancelled ranking stops', async () => {
  const checkpoint = () => Promise.reject(new Error('cancelled'));
  await expect(rankPassages(project(), 'invoice', { counter, checkpoint }, options)).rejects.toThrow(
    'cancelled',
  );
});

test('what was ranked before makes no difference, and no passages overlap', async () => {
  const reused = project();
  const cache = new FitCache();
  const word = fc.constantFrom(
    'parse_user',
    'invoice',
    'value',
    'install',
    'tests',
    'README.md',
    '用户',
    '\n',
  );
  const property = fc.asyncProperty(fc.array(word), fc.nat(8), async (words, left) => {
    const task = words.join(' ');
    const others = (files: Item[]) => files.filter((_, at) => at !== left);
    const passages = await rankPassages(reused, task, { counter, cache }, options);
    const lines = passages.flatMap(({ file, start, end }) =>
      Array.from({ length: end - start }, (_, at) => `${file.path}:${start + at}`),
    );
    expect(new Set(lines).size).toBe(lines.length);
    const warm = await rank(others(reused), task, cache);
    expect(warm).toEqual(await rank(others(project()), task));
  });
  await fc.assert(property, { seed: 4, numRuns: 40 });
});

test('a tight pack keeps the function that the task names', async () => {
  const { text } = await pack(project(), { budget: 500, task: 'parse_user drops the last column' });
  expect(text).toContain(PARSE_USER);
});
