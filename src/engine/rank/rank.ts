import { recentResults } from '../model/memoize';
import type { Passage, Ranker } from './passage';
import { type Query, queryOf } from './query';
import { type RankedFile, rankFiles } from './rankFiles';
import { rankPieces } from './rankPieces';
import { searchFor } from './search';
import { whyOf } from './why';

/** So many files are cut into pieces if they score within this much of the best; more, to fill the room. */
const LIKELY_FILES = 40;
const LIKELY_GAP = 7;
/** More is ranked than is wanted, since some passages will not fit and others are kept anyway. */
const SURPLUS = 2;

/** The facts outlive most edits, and wording thousands of reasons anew took a tenth of a refit. */
const knownWhy = recentResults<string>(1);

/** Ranks files by the task's words, then the pieces of the best files. */
export const rankPassages: Ranker = async (files, task, options) => {
  const query = queryFor(task);
  if (query.terms.length + query.mentions.length === 0) return [];
  const search = await searchFor(query, files, options);
  const best = bestFiles(rankFiles(files, search, options.counter), options.wantedTokens);

  const passages: Passage[] = [];
  let left = options.wantedTokens * SURPLUS;
  for (const ranked of await rankPieces(best, search, options)) {
    const { start, end, tokens } = ranked.facts.piece;
    const passage = {
      file: ranked.file,
      start,
      end,
      why: knownWhy(ranked.facts, ranked.file.path, () => whyOf(ranked, search)),
    };
    if (options.isBarred?.(passage)) continue;
    passages.push(passage);
    if (tokens <= options.wantedTokens) left -= tokens;
    if (left < 0) break;
  }
  return passages;
};

let latest: { readonly task: string; readonly query: Query } | undefined;

/** The same object while the task stays, because what is found in each file is cached by it. */
export function queryFor(task: string): Query {
  if (latest?.task !== task) latest = { task, query: queryOf(task) };
  return latest.query;
}

function bestFiles(ranked: readonly RankedFile[], wantedTokens: number): RankedFile[] {
  const best = ranked[0]?.score ?? 0;
  let left = wantedTokens * SURPLUS;
  return ranked.filter(({ candidate, score }, place) => {
    const isWanted = (place < LIKELY_FILES && best - score < LIKELY_GAP) || left > 0;
    left -= Math.min(candidate.tokens, wantedTokens / 4);
    return isWanted;
  });
}
