// What 0.1.0 stored must also mean what it meant: each rule has its effect on a pack.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { loadState } from '../../src/vscode/services/state/storedState';
import { localPacker, requestFor } from '../support/product';
import { fakeGithubToken } from '../support/secrets';
import workspaceState from './0.1.0/workspaceState.json';
import { byPath, numbered, packed, shopWith } from './shop';

function shop() {
  const small = [
    'core/cart.ts',
    'core/util.ts',
    'draft.ts',
    'old/cart.ts',
    'vendor/lib.ts',
    'vendor/patch.ts',
  ];
  return shopWith({
    ...Object.fromEntries(small.map((path) => [`src/${path}`, '// text\n'])),
    '.vscode/context-fit.json': readFileSync(join(import.meta.dirname, '0.1.0/context-fit.json')),
    'src/big.ts': numbered('// big', 200),
    'src/keys.ts': `// ${fakeGithubToken(1)}\n// ${fakeGithubToken(2)}\n`,
    'main.ts': numbered('// main', 100),
    'notes/café #1.md': 'text\n',
    'docs/guide.md': numbered('guide', 1_000),
  });
}

/** What the stored selection and the saved set have in common. */
function expectSharedRules(files) {
  expect(files).toMatchObject({
    'src/core/cart.ts': { pinned: true },
    'src/core/util.ts': { pinned: false },
    'src/vendor/lib.ts': { mapOnly: true },
    'src/vendor/patch.ts': { status: 'whole' },
    'src/big.ts': { status: 'cut', keptTokens: expect.closeTo(200, -2) },
    'docs/guide.md': { status: 'cut', keptTokens: expect.closeTo(2_000, -3) },
    '(uncommitted diff)/edited.txt.diff': { status: 'whole' },
    '(staged diff)/staged.txt.diff': { status: 'whole' },
    '(diff since release:1)/committed.txt.diff': { status: 'whole' },
    '(commits since release:1)': { status: 'whole' },
    'main.ts': {
      kept: [
        [2, 4],
        [9, 9],
      ],
    },
  });
  expect(Object.keys(files)).not.toContain('src/draft.ts');
  expect(Object.keys(files)).not.toContain('src/old/cart.ts');
}

test('the stored selection gives its pack', async () => {
  const root = shop();
  const stored = JSON.parse(
    JSON.stringify(workspaceState).replaceAll('file:///shop', pathToFileURL(root).href),
  );
  const { selection } = loadState({ get: (key) => stored[key] }).state;
  const { text, report } = await localPacker().pack({ ...requestFor(root), selection });
  const files = byPath(report.files);
  expectSharedRules(files);
  expect(files['notes/café #1.md'].status).toBe('whole');
  expect(Object.keys(files)).not.toContain('(uncommitted diff)/staged.txt.diff');
  expect(text).toContain('Open the shop');
  expect(text).toContain('Error: no price\n');
  expect(text).toContain(fakeGithubToken(1));
  expect(text).not.toContain(fakeGithubToken(2));
});

test('the saved set gives its pack beside another source', () => {
  const files = byPath(packed(shop(), ['edited.txt', '--set', 'checkout']).report.files);
  expectSharedRules(files);
  expect(files['main.ts'].pinned).toBe(true);
  expect(Object.keys(files)).not.toContain('notes/café #1.md');
  expect(files['(git log)'].mapOnly).toBe(true);
});

test('the saved set brings its task, prompts and Map Only when it is alone', () => {
  const { text, report } = packed(shop(), ['--set', 'checkout']);
  expect(text).toMatch(/root cause[^]*No preamble[^]*<task>\nWhy is the total wrong\?\n/);
  const withText = report.files.filter(({ keptTokens }) => keptTokens > 0).map(({ path }) => path);
  expect(withText.sort()).toEqual(['main.ts', 'src/core/cart.ts']);
});
