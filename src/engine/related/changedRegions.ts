import { roleOf } from '../languages/roles';
import { once } from '../model/memoize';
import type { Span } from '../model/ranges';
import { fileAfterDiff, isOriginUri } from '../selection/origin';
import type { Document } from '../text/document';
import type { Item } from '../text/item';
import type { Region } from './references';

const HUNK_CONTEXT_LINES = 3;

/** The lines of code that the diffs change in `files`: source before tests, and every file's first hunk before any second. */
export function changedRegions(diffs: readonly Item[], files: readonly Item[]): Region[] {
  if (diffs.length === 0) return [];
  const byPath = new Map(files.map((file) => [file.path, file]));
  const byUri = once(() => new Map(files.map((file) => [file.document.uri, file])));
  const hunks = diffs.flatMap((diff) => {
    const path = diff.path.slice(diff.path.indexOf('/') + 1, -'.diff'.length);
    const role = roleOf(path);
    if (role !== 'source' && role !== 'test') return [];
    // The line numbers of past commits hold only for the files as they were then.
    const past = fileAfterDiff(diff.document.uri);
    // With several folders, a file's path starts with its folder's name.
    const isInFolder = (other: Item): boolean =>
      !isOriginUri(other.document.uri) &&
      !other.kind &&
      other.path.slice(other.path.indexOf('/') + 1) === path;
    const file = past === undefined ? (byPath.get(path) ?? files.find(isInFolder)) : byUri().get(past);
    return file
      ? diff.document.derived(hunksOf).map((hunk, index) => ({ file, hunk, index, isTest: role === 'test' }))
      : [];
  });
  return hunks
    .sort((a, b) => Number(a.isTest) - Number(b.isTest) || a.index - b.index)
    .map(({ file, hunk }) => ({ file, ...hunk }));
}

/** The changed lines of each hunk, in the new text. A new file has none: its diff holds all of it. */
function hunksOf({ text }: Document): Span[] {
  return [...text.matchAll(/^@@ -[1-9]\S* \+(\d+)(?:,(\d+))? @@.*\n((?: .*\n)*)/gm)].map(
    ([, first, count = '1', before]) => {
      const context = (before ?? '').split('\n').length - 1;
      const start = Math.max(0, Number(first) - 1 + context);
      return { start, end: Math.max(start + 1, Number(first) - 1 + Number(count) - HUNK_CONTEXT_LINES) };
    },
  );
}
