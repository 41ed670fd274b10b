import { describe, expect, it } from 'vitest';
import {
  childNodes,
  nameOf,
  startsOpen,
  topNodes,
} from '../../../../src/vscode/features/filesView/treeModel';
import { file, fitOf, ROOT, uriOf } from '../../fits';
import { allRows } from './allRows';

async function outline(given, order = 'name') {
  return (await allRows(fitOf(given), order)).map(
    ({ node, indent }) =>
      indent + nameOf(node) + (['file', 'folder'].includes(node.kind) ? '' : ` (${node.kind})`),
  );
}

const files = (...paths) => paths.map((path) => file(path));

describe('the tree', () => {
  it('puts folders first and sorts names as the Explorer does', async () => {
    const given = { files: files('B.ts', 'a10.ts', 'a2.ts', 'src/x.ts') };
    expect(await outline(given)).toEqual(['src', '  x.ts', 'a2.ts', 'a10.ts', 'B.ts']);
  });

  it('sorts by tokens, a folder by its sum', async () => {
    const given = { files: [file('a.ts', 50), file('b.ts', 90), file('src/x.ts', 30), file('src/y.ts', 40)] };
    expect(await outline(given, 'tokens')).toEqual(['b.ts', 'src', '  y.ts', '  x.ts', 'a.ts']);
  });

  it('merges a chain of lone folders, and keeps both of its ends', async () => {
    const given = { files: files('a/b/c/x.ts', 'a/b/c/d/y.ts') };
    expect(await outline(given)).toEqual(['a/b/c', '  d', '    y.ts', '  x.ts']);
    expect(await topNodes(fitOf(given), 'name')).toMatchObject([{ topUri: uriOf('a'), uri: uriOf('a/b/c') }]);
  });

  it('keeps folders apart when one name starts the other', async () => {
    expect(await outline({ files: files('p/a/x.ts', 'p/ab/y.ts') })).toEqual([
      'p',
      '  a',
      '    x.ts',
      '  ab',
      '    y.ts',
    ]);
  });

  it('shows unticked files, skipped files and picked folders that are empty', async () => {
    const skipped = [{ uri: uriOf('dist'), path: 'dist', reason: 'ignored', folder: true }];
    expect(
      await outline({ files: files('b.ts'), unticked: ['a.ts'], skipped, picks: [ROOT, 'new'] }),
    ).toEqual(['dist (skipped)', 'new (empty)', 'a.ts (unticked)', 'b.ts']);
  });

  it('gives an ignored folder one row when a file in it was picked by name', async () => {
    const skipped = [{ uri: uriOf('dist'), path: 'dist', reason: 'ignored', folder: true }];
    expect(await outline({ files: files('dist/a.js'), skipped })).toEqual(['dist', '  a.js']);
  });

  it('shows a picked workspace folder that is empty', async () => {
    expect(await outline({})).toEqual(['shop (empty)']);
  });

  it('names the roots when there are several, and puts the rest last', async () => {
    const roots = [
      { uri: ROOT, name: 'Shop' },
      { uri: 'file:///api', name: 'API' },
    ];
    const outside = ['untitled:Untitled-1', 'file:///notes/a/1.md', 'file:///notes/2.md'];
    const given = { roots, files: files('a.ts', 'file:///api/a.ts', ...outside), picks: ['file:///notes'] };
    expect(await outline(given)).toEqual([
      'Shop',
      '  a.ts',
      'API',
      '  a.ts',
      'notes',
      '  a',
      '    1.md',
      '  2.md',
      'Untitled-1',
    ]);
  });

  it('lets the extension host work while it arranges many files, and loses none', async () => {
    const many = Array.from({ length: 9_000 }, (_, n) => file(`p${n % 3}/${n}.ts`, 1));
    let hadTurn = false;
    setImmediate(() => (hadTurn = true));
    const [top] = await topNodes(fitOf({ files: many.slice(0, 1) }), 'name');
    expect(hadTurn).toBe(false);
    const leaves = many.map((one) => ({ kind: 'file', ...one }));
    const folders = await childNodes({ ...top, uri: ROOT, leaves }, 'name');
    expect(hadTurn).toBe(true);
    expect(folders.map(({ totals }) => totals.tokens)).toEqual([3_000, 3_000, 3_000]);
  });

  it('decodes names', async () => {
    expect(await outline({ files: files('%28shop%29/a%20%23%25.ts') })).toEqual(['(shop)', '  a #%.ts']);
  });

  it('opens folders as far as the picks', async () => {
    const given = { files: files('src/a.ts', 'src/deep/b.ts'), picks: ['src'] };
    const [src] = await topNodes(fitOf(given), 'name');
    const [deep] = await childNodes(src, 'name');
    expect([src, deep].map((folder) => startsOpen(folder, new Set([uriOf('src')])))).toEqual([true, false]);
  });
});
