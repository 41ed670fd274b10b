import { describe, expect, it } from 'vitest';
import { childNodes, nameOf, startsOpen, topNodes } from '../../../src/vscode/tree/treeModel';
import { file, fitOf, ROOT, uriOf } from '../fits';

function outline(given, order = 'name') {
  const lines = (nodes, indent) =>
    nodes.flatMap((node) => [
      indent + nameOf(node) + (['file', 'folder'].includes(node.kind) ? '' : ` (${node.kind})`),
      ...(node.kind === 'folder' ? lines(childNodes(node, order), `${indent}  `) : []),
    ]);
  return lines(topNodes(fitOf(given), order), '');
}

const files = (...paths) => paths.map((path) => file(path));

describe('the tree', () => {
  it('puts folders first and sorts names as the Explorer does', () => {
    const given = { files: files('B.ts', 'a10.ts', 'a2.ts', 'src/x.ts') };
    expect(outline(given)).toEqual(['src', '  x.ts', 'a2.ts', 'a10.ts', 'B.ts']);
  });

  it('sorts by tokens, a folder by its sum', () => {
    const given = { files: [file('a.ts', 50), file('b.ts', 90), file('src/x.ts', 30), file('src/y.ts', 40)] };
    expect(outline(given, 'tokens')).toEqual(['b.ts', 'src', '  y.ts', '  x.ts', 'a.ts']);
  });

  it('merges a chain of lone folders, and keeps both of its ends', () => {
    const given = { files: files('a/b/c/x.ts', 'a/b/c/d/y.ts') };
    expect(outline(given)).toEqual(['a/b/c', '  d', '    y.ts', '  x.ts']);
    expect(topNodes(fitOf(given), 'name')).toMatchObject([{ topUri: uriOf('a'), uri: uriOf('a/b/c') }]);
  });

  it('keeps folders apart when one name starts the other', () => {
    expect(outline({ files: files('p/a/x.ts', 'p/ab/y.ts') })).toEqual([
      'p',
      '  a',
      '    x.ts',
      '  ab',
      '    y.ts',
    ]);
  });

  it('shows unticked files, skipped files and picked folders that are empty', () => {
    const skipped = [{ uri: uriOf('dist'), path: 'dist', reason: 'ignored', folder: true }];
    expect(outline({ files: files('b.ts'), unticked: ['a.ts'], skipped, picks: [ROOT, 'new'] })).toEqual([
      'dist (skipped)',
      'new (empty)',
      'a.ts (unticked)',
      'b.ts',
    ]);
  });

  it('gives an ignored folder one row when a file in it was picked by name', () => {
    const skipped = [{ uri: uriOf('dist'), path: 'dist', reason: 'ignored', folder: true }];
    expect(outline({ files: files('dist/a.js'), skipped })).toEqual(['dist', '  a.js']);
  });

  it('shows a picked workspace folder that is empty', () => {
    expect(outline({})).toEqual(['shop (empty)']);
  });

  it('names the roots when there are several, and puts the rest last', () => {
    const roots = [
      { uri: ROOT, name: 'Shop' },
      { uri: 'file:///api', name: 'API' },
    ];
    const outside = ['untitled:Untitled-1', 'file:///notes/a/1.md', 'file:///notes/2.md'];
    const given = { roots, files: files('a.ts', 'file:///api/a.ts', ...outside), picks: ['file:///notes'] };
    expect(outline(given)).toEqual([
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

  it('decodes names', () => {
    expect(outline({ files: files('%28shop%29/a%20%23%25.ts') })).toEqual(['(shop)', '  a #%.ts']);
  });

  it('opens folders as far as the picks', () => {
    const given = { files: files('src/a.ts', 'src/deep/b.ts'), picks: ['src'] };
    const [src] = topNodes(fitOf(given), 'name');
    const [deep] = childNodes(src, 'name');
    expect([src, deep].map((folder) => startsOpen(folder, new Set([uriOf('src')])))).toEqual([true, false]);
  });
});
