// What a stack trace or a diff says about which lines of the files matter. No ranking by words can know better.
import { mentionsOf } from '../rank/mentions';
import type { Passage } from '../rank/passage';
import { changedRegions } from '../related/changedRegions';
import { surroundingsOf } from '../text/definitions';
import type { Item } from '../text/item';
import type { FitContext } from './fitContext';

const LINES_AROUND_CITATION = 3;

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
        start: Math.max(0, line - LINES_AROUND_CITATION),
        end: Math.min(file.document.lineCount, line + 1 + LINES_AROUND_CITATION),
        why: 'holds a line that the task cites',
      }))
  );
}

/** The code around each hunk of the diffs. */
export function changedPassages({ files }: FitContext, diffs: readonly Item[], why: string): Passage[] {
  return changedRegions(diffs, files)
    .map(({ file, ...hunk }) => ({ file, ...surroundingsOf(hunk, file.document), why }))
    .filter(({ start, end }) => start < end);
}
