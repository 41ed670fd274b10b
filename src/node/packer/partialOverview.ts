import type { FitSettings } from '../../engine/model/options';
import { type Counter, toModelTokens } from '../../engine/model/tokenizer';
import { tokensOf } from '../../engine/text/lines';
import type { Roster } from '../sources/resolvedSelection';
import type { Overview, PendingFile } from './packer';

/** A roster as the views show it, with the tokens of the files that have been read. */
export function overviewSoFar(
  roster: Roster,
  { budget, tokenizer }: FitSettings,
  counter: Counter,
): Overview {
  const pending: PendingFile[] = [];
  const skipped = [...roster.skipped];
  for (const file of roster.wanted) {
    const row = file.last?.row;
    if (row && 'reason' in row) skipped.push(row);
    else {
      const tokens = row && toModelTokens(tokensOf(row.source, counter), tokenizer);
      pending.push({ tokens, ...roster.rowOf(file) });
    }
  }
  const report = { budget, tokens: 0, exact: tokenizer.exact, files: [], skipped };
  return { report, unticked: roster.unticked, pending };
}
