// What a stack trace or a diff says about which lines of the files matter. No ranking by words can know better.
import { roleOf } from '../languages/roles';
import type { Span } from '../model/ranges';
import type { Passage } from '../rank/passage';
import { mentionsOf } from '../rank/mentions';
import { Document } from '../text/document';
import type { Section } from '../text/sections/section';
import type { FitContext } from './fitContext';

const LINES_AROUND_CITATION = 3;
/** Around a hunk, the innermost definition is kept if it is no longer than this; else so many lines beside it. */
const MAX_DEFINITION_LINES = 150;
const LINES_AROUND_HUNK = 15;
const HUNK_CONTEXT_LINES = 3;

/** A few lines around each cited one. Languages differ on which end of a trace threw, so both ends come first. */
export function citedPassages(context: FitContext): Passage[] {
  if (!context.searchText) return [];
  const ranker = context.cache.rankerFor(context.searchText, context.counter);
  const { query } = ranker;
  const cited = query.mentions.filter(({ line }) => line !== undefined);
  const fromEnd = (index: number): number => Math.min(index, cited.length - 1 - index);
  return (
    (cited.length > 0 ? ranker.mentionedFiles(context.files) : [])
      .flatMap((file) => mentionsOf(file.path, cited).map((mention) => ({ file, mention })))
      // An installed copy may have other lines, unless the trace itself led to this file.
      .filter(({ file, mention }) => !mention.isInstalled || file.picked)
      .filter(({ file, mention: { line = Infinity } }) => line < context.linesOf(file).count)
      .sort((a, b) => fromEnd(cited.indexOf(a.mention)) - fromEnd(cited.indexOf(b.mention)))
      .map(({ file, mention: { line = 0 } }) => ({
        file,
        ...widened({ start: line, end: line + 1 }, LINES_AROUND_CITATION, context.linesOf(file).count),
        why: 'holds a line that the task cites',
      }))
  );
}

/** The code around each hunk of the diffs: source before tests, and every file's first hunk before any second. */
export function changedPassages(context: FitContext): Passage[] {
  const diffs = context.specialItems.filter(({ kind }) => kind === 'diff');
  if (diffs.length === 0) return [];
  const byPath = new Map(context.files.map((file) => [file.path, file]));
  const passages = diffs.flatMap((diff) => {
    const path = diff.path.slice(diff.path.indexOf('/') + 1, -'.diff'.length);
    // With several folders, a file's path starts with its folder's name.
    const file =
      byPath.get(path) ??
      context.specialItems.find((other) => !other.kind && other.path.endsWith(`/${path}`));
    const role = roleOf(path);
    if (!file || (role !== 'source' && role !== 'test')) return [];
    return diff.document
      .derived(hunksOf)
      .map((hunk, hunkIndex) => ({ file, hunk, hunkIndex, isTest: role === 'test' }));
  });
  return passages
    .sort((a, b) => Number(a.isTest) - Number(b.isTest) || a.hunkIndex - b.hunkIndex)
    .flatMap(({ file, hunk }) => {
      const { count } = context.linesOf(file);
      const { start, end } =
        definitionAround(hunk, file.document.sections) ?? widened(hunk, LINES_AROUND_HUNK, count);
      return start < end ? { file, start, end, why: 'surrounds a change in the diff' } : [];
    });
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

function definitionAround(span: Span, sections: readonly Section[]): Span | undefined {
  const section = sections.find(({ start, end }) => start <= span.start && span.end <= end);
  if (!section) return undefined;
  const isShort = section.kind === 'definition' && section.end - section.start <= MAX_DEFINITION_LINES;
  return definitionAround(span, section.children) ?? (isShort ? section : undefined);
}

function widened({ start, end }: Span, lines: number, count: number): Span {
  return { start: Math.max(0, start - lines), end: Math.min(count, end + lines) };
}
