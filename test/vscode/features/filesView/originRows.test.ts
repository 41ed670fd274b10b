import { describe, expect, it } from 'vitest';
import { originUri } from '../../../../src/engine/selection/origin';
import { add, addOrigin, setCap, setPinned } from '../../../../src/engine/selection/selection';
import { canCap, capUri, ruleUris, withoutRows } from '../../../../src/vscode/features/filesView/rowEdits';
import { rowText } from '../../../../src/vscode/features/filesView/rowText';
import { idOf, nameOf } from '../../../../src/vscode/features/filesView/treeModel';
import { file, fitOf, ROOT, uriOf } from '../../fits';
import { allRows } from './allRows';

const [DIFF, DOCS, API] = ['diff', 'docs', 'api'].map(originUri);

async function rowsOf(selection, given = {}) {
  const plain = fitOf(given);
  const fit = { ...plain, request: { ...plain.request, selection } };
  return (await allRows(fit)).map(({ node, indent }) => ({
    node,
    line: `${indent}${nameOf(node)}: ${rowText(node, fit).description}`,
  }));
}

const lines = async (selection, given?) => (await rowsOf(selection, given)).map(({ line }) => line);

describe('rows', () => {
  const withDiff = addOrigin(add({}, [uriOf('a.ts')]), {
    label: 'diff',
    origin: { kind: 'diff', folder: ROOT, scope: { of: 'staged' } },
  });

  it('put a diff first, as a folder that keeps its own name', async () => {
    const files = [file('a.ts'), file(`${DIFF}/src/x/a.ts.diff`, 30)];
    expect(await lines(withDiff, { files })).toEqual([
      'diff: 30',
      '  src/x: 30',
      '    a.ts.diff: 30',
      'a.ts: 100',
    ]);
    expect(await lines(withDiff, { files: [file('a.ts')] })).toEqual(['diff: no changes', 'a.ts: 100']);
  });

  it('stay, to be removed, when a source is bad', async () => {
    const problem = { kind: 'bad-source', message: 'No such ref.' };
    expect(await lines(withDiff, { problem })).toEqual(['diff: not read', 'a.ts: not read']);
  });

  it('show lines and caps, and an arrow only for what the budget cuts', async () => {
    const files = [
      file('p/q/capped.ts', 900, { keptTokens: 200, asAsked: true }),
      file('part.ts', 900, {
        keptTokens: 50,
        asAsked: true,
        lines: [
          [3, 9],
          [12, 12],
          [20, 30],
        ],
      }),
      file('short.ts', 900, { keptTokens: 20, lines: [[7, 80]] }),
    ];
    const selection = setCap(add({}, [ROOT]), [uriOf('p')], 200);
    expect(await lines(selection, { files })).toEqual([
      'p/q: 200 · cap 200',
      '  capped.ts: 200 · capped',
      'part.ts: 50 · lines 3–9, 12 +1',
      'short.ts: 900 → 20 · lines 7–80',
    ]);
    expect(capUri((await rowsOf(selection, { files }))[0].node, selection)).toBe(uriOf('p'));
  });
});

describe('a saved set', async () => {
  const own = add({}, [uriOf('src/own.ts')]);
  const selection = addOrigin(own, { label: 'docs', origin: { kind: 'set', folder: ROOT, name: 'docs' } });
  const given = {
    files: [
      file('src/own.ts'),
      file('src/notes.md', 20, { sets: [DOCS] }),
      file('api.md', 5, { sets: [DOCS, API] }),
    ],
    skipped: [{ uri: uriOf('logo.png'), path: 'logo.png', reason: 'binary', sets: [DOCS] }],
  };
  const nodes = (await rowsOf(selection, given)).map(({ node }) => node);
  const [set, , , folderInSet] = nodes;

  it('has its members and its sets below it, each row with an id of its own', async () => {
    expect(await lines(selection, given)).toEqual([
      'docs: 25',
      '  api: 5',
      '    api.md: 5',
      '  src: 20',
      '    notes.md: 20',
      '  logo.png: binary file',
      'src: 100',
      '  own.ts: 100',
    ]);
    expect(new Set(nodes.map(idOf)).size).toBe(nodes.length);
  });

  it('keeps a choice on one of its folders from the files that are not members', () => {
    expect(ruleUris([folderInSet], selection)).toEqual([uriOf('src/notes.md')]);
    expect([set, folderInSet].map(canCap)).toEqual([true, false]);
    expect(withoutRows(selection, [folderInSet])).toEqual({
      ...selection,
      [uriOf('src/notes.md')]: { state: 'removed' },
    });
  });

  it('replaces what was chosen for its members, and takes that along when it goes', () => {
    const pinned = setPinned(selection, [uriOf('api.md')], true);
    expect(ruleUris([set], pinned)).toEqual([DOCS, uriOf('api.md')]);
    expect(withoutRows(pinned, [set])).toEqual(own);
  });
});
