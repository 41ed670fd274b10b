import { setImmediate } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { add, bringBack, remove, setPinned } from '../../../../src/engine/selection/selection';
import { addDiff } from '../../../../src/node/sources/git/gitDiff';
import {
  ChangeFilter,
  newlyWatched,
  relevanceTest,
} from '../../../../src/vscode/services/liveFit/changeFilter';
import { uriOf } from '../../fits';

const selection = remove(add({}, ['apps/web', 'apps/web/dist/kept.js'].map(uriOf)), [uriOf('apps/web/old')]);
const skipped = [
  { uri: uriOf('apps/web/dist'), path: 'apps/web/dist', reason: 'ignored', folder: true },
  { uri: uriOf('apps/web/node_modules'), reason: 'dependencies', folder: true },
  { uri: uriOf('apps/web/api.ts'), reason: 'generated' },
  { uri: uriOf('apps/web/src/.contextfitignore'), reason: 'ignored' },
];

it.each([
  [true, 'changed', 'apps/web/a.ts'],
  [true, 'created', 'apps/web/new/b.ts'],
  [true, 'deleted', 'apps'],
  [true, 'created', 'apps'],
  [true, 'changed', '.gitignore'],
  [true, 'changed', '.git/info/exclude'],
  [true, 'changed', 'apps/web/dist/kept.js'],
  [true, 'deleted', 'apps/web/dist'],
  [true, 'changed', '.contextfitignore'],
  [true, 'changed', 'apps/web/src/.contextfitignore'],
  [true, 'changed', 'apps/web/api.ts'],
  [false, 'created', 'apps/web/node_modules/x/.gitignore'],
  [false, 'changed', 'apps'],
  [false, 'changed', 'apps/website/a.ts'],
  [false, 'changed', 'apps/api/.gitignore'],
  [false, 'created', 'apps/web/dist/bundle.js'],
  [false, 'changed', 'apps/web/old/a.ts'],
  [false, 'created', 'apps/web/.git/index.lock'],
])('a recount is %s when %s: %s', (expected, kind, path) => {
  expect(relevanceTest(selection, skipped)({ uri: uriOf(path), kind })).toBe(expected);
});

it('names what comes under watch: new picks, and what was removed and is back', () => {
  expect(
    newlyWatched(selection, bringBack(add(selection, [uriOf('b.ts')]), [uriOf('apps/web/old')])),
  ).toEqual(['b.ts', 'apps/web/old'].map(uriOf));
  expect(newlyWatched(selection, setPinned(selection, [uriOf('apps/web')], true))).toEqual([]);
});

it('counts any file in the folder of a diff, but not the noise of git', () => {
  const isRelevant = relevanceTest(addDiff({}, uriOf('apps/web'), { of: 'working' }), []);
  const changed = ['apps/web/a.ts', 'apps/api/a.ts', 'apps/web/.git/index.lock'];
  expect(changed.map((path) => isRelevant({ uri: uriOf(path), kind: 'changed' }))).toEqual([
    true,
    false,
    false,
  ]);
});

describe('an edit during the count that brings an ignored file back', () => {
  const edit = { uri: uriOf('src/a.txt'), kind: 'changed' };
  const ignored = [{ uri: edit.uri, reason: 'ignored' }];

  function filterOf(selection, ignoredByGit = new Set()) {
    const passed = [];
    const filter = new ChangeFilter({
      selection: () => selection,
      ignoredIn: async () => new Set(ignoredByGit),
      onRelevant: (change) => passed.push(change),
    });
    return { filter, passed };
  }

  function whileCounting(skippedBefore, change = edit) {
    const { filter, passed } = filterOf(add({}, [uriOf('src')]));
    filter.countSucceeded(skippedBefore);
    filter.countStarted();
    filter.offer(change);
    expect(passed).toEqual([]);
    return { filter, passed };
  }

  it('is passed on once, when the count ends', () => {
    const { filter, passed } = whileCounting(ignored);
    filter.offer(edit);
    filter.countSucceeded([]);
    filter.countStarted();
    filter.countSucceeded([]);
    expect(passed).toEqual([edit]);
  });

  it('is passed on when it creates a file in the folder that comes back', () => {
    const created = { uri: uriOf('src/out/new.js'), kind: 'created' };
    const { filter, passed } = whileCounting(
      [{ uri: uriOf('src/out'), reason: 'ignored', folder: true }],
      created,
    );
    filter.countSucceeded([]);
    expect(passed).toEqual([created]);
  });

  it('outlasts a change of the selection, and a count that another replaces', () => {
    const { filter, passed } = whileCounting(ignored);
    filter.selectionChanged();
    filter.countStarted();
    filter.countSucceeded([]);
    expect(passed).toEqual([edit]);
  });

  it('starts no further count if the file stays ignored', () => {
    const { filter, passed } = whileCounting(ignored);
    filter.countSucceeded([...ignored]);
    filter.countStarted();
    filter.countSucceeded([]);
    expect(passed).toEqual([]);
  });

  it("is passed on in a diff's folder, where git's last answer called the file ignored", async () => {
    const ignoredByGit = new Set([edit.uri]);
    const { filter, passed } = filterOf(addDiff({}, uriOf('src'), { of: 'working' }), ignoredByGit);
    filter.offer(edit);
    ignoredByGit.clear();
    filter.countStarted();
    filter.offer(edit);
    await setImmediate();
    expect(passed).toEqual([]);
    filter.countSucceeded([]);
    await setImmediate();
    expect(passed).toEqual([edit]);
  });
});
