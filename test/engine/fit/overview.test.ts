import { describe, expect, test } from 'vitest';
import { sum } from '../../../src/engine/model/numbers';
import type { FileReport } from '../../../src/engine/model/report';
import { referenceCount } from '../../support/counters';
import { blocksOf, item, mapOf, pack, textOfTokens } from '../../support/packs';

const times = (count: number, text: (n: number) => string) =>
  Array.from({ length: count }, (_, n) => text(n)).join('');
const body = times(12, (n) => `        total = total + step(total, ${n})\n`);
const methods = (name: string, count: number) =>
  times(count, (n) => `    def ${name}_${n}(self, total):\n${body}\n`);

const project = [
  item(
    'README.md',
    `# Shop\n\n[![badge](a.svg)](b)\n\nShop sells things.\n\n## Sponsors\n\n${textOfTokens(3_000)}`,
  ),
  item('CHANGELOG.md', `# Changes\n\nThe architecture of this project changed.\n\n${textOfTokens(9_000)}`),
  item('.github/workflows/ci.yml', 'jobs: {}\n'),
  item('shop/core/deep/engine.py', `class ShopEngine:\n${methods('serve', 40)}${methods('_hidden', 10)}`),
  item('shop/__init__.py', 'from .core.deep.engine import ShopEngine\n'),
  ...Array.from({ length: 20 }, (_, n) => [
    item(
      `shop/plugin${n}.py`,
      `from shop import ShopEngine\n\nclass Plugin${n}(ShopEngine):\n${methods(`hook${n}`, 6)}`,
    ),
    item(`tests/test_${n}.py`, `class TestPlugin${n}:\n${methods('test', 30)}`),
    item(`docs/page${n}.md`, textOfTokens(2_000)),
  ]).flat(),
];
const keptOf = (files: readonly FileReport[], pattern: RegExp) =>
  sum(files.filter(({ path }) => pattern.test(path)).map(({ keptTokens }) => keptTokens));

describe('a project far over the budget', () => {
  test.each([8_000, 20_000])(
    'keeps its opening, its entry point and its central type at %i',
    async (budget) => {
      const { text, files } = await pack(project, { budget });
      const blocks = blocksOf(text);
      expect(blocks.get('README.md')).toContain('Shop sells things.');
      expect(blocks.get('README.md')).not.toContain('one two three');
      expect(blocks.get('shop/__init__.py')).toContain('import ShopEngine');
      expect(blocks.get('shop/core/deep/engine.py')?.match(/def serve_/g)).toHaveLength(40);
      expect(text).toContain('hook19_5');
      expect(mapOf(text)).not.toContain('ci.yml');
      expect(keptOf(files, /^(?!shop\/)/)).toBeLessThan(budget / 5);
    },
  );

  test('fills every budget without exceeding it', async () => {
    for (let budget = 2_000; budget < 30_000; budget = Math.round(budget * 1.23)) {
      const { text, files } = await pack(project, { budget });
      expect(referenceCount(text, 'o200k_base')).toBeLessThanOrEqual(budget);
      expect(referenceCount(text, 'o200k_base')).toBeGreaterThan(budget * 0.95);
      expect(keptOf(files, /^tests\//)).toBeLessThan(budget / 5);
    }
  });

  test.each(['Explain the architecture of this project', 'Give me an overview of Shop.'])(
    'answers %j so',
    async (task) => {
      const blocks = blocksOf((await pack(project, { budget: 8_000, task })).text);
      expect(blocks.has('shop/core/deep/engine.py')).toBe(true);
      expect(blocks.has('CHANGELOG.md')).toBe(false);
    },
  );

  test('keeps tests that were picked, or that are all of the selection', async () => {
    const picked = item('tests/test_own.py', textOfTokens(2_000), { picked: true });
    expect(keptOf((await pack([...project, picked], { budget: 8_000 })).files, /test_own/)).toBe(2_000);
    const tests = project.filter(({ role }) => role === 'test');
    expect(keptOf((await pack(tests, { budget: 8_000 })).files, /^tests\//)).toBeGreaterThan(3_000);
  });
});

test('pictures pay before code does, and take what it leaves', async () => {
  const icons = Array.from({ length: 5 }, (_, n) => item(`icon${n}.svg`, textOfTokens(500)));
  const { files, tokens } = await pack([item('a.py', textOfTokens(3_000)), ...icons], { budget: 4_000 });
  expect(keptOf(files, /a\.py/)).toBe(3_000);
  expect(tokens).toBeGreaterThan(3_800);
});
