// A ranking by score alone spends all on the strongest part of a task. Each clause, and each page that the task
// asks for, gets a share; and no page gets more than its share.
import { memoize } from '../model/memoize';
import { maxOf } from '../model/numbers';
import type { Item } from '../text/item';
import { CHANGELOG, mentionsOf } from './mentions';
import type { PieceFeatures } from './pieceFeatures';
import { parseQuery } from './query';
import { spanScorer, type WeightedQuery } from './termIndex';

interface Lane {
  /** Best first. */
  readonly pieces: readonly PieceFeatures[];
  readonly tokens: number;
  /** It goes first, so that better pieces of its file cannot use up the file's share. */
  readonly isHead?: boolean;
}

/** Shares of the wanted tokens: the best pieces that come before the lanes, and the most for all clauses. */
const [LEAD_SHARE, CLAUSES_SHARE] = [0.3, 0.4];
const LANE_SHARE = 0.1;
const PAGE_SHARE = 0.25;
/** A changelog's head shows its form. Its older entries match many tasks and answer few. */
const [CHANGELOG_SHARE, CHANGELOG_HEAD_TOKENS] = [0.08, 350];
const CLAUSE_END = /[;.?!] +|,? (?:and|then|also) | (?:like|similar to) /;
const MAX_CLAUSES = 6;
/** A piece serves a clause if it matches this well, as a share of the best match. */
const MIN_CLAUSE_MATCH = 0.6;

/** The `ranked` pieces, reordered so that the first `wantedTokens` hold every share. */
export function withFairShares(
  ranked: readonly PieceFeatures[],
  search: WeightedQuery,
  wantedTokens: number,
  limitsPages: boolean,
): PieceFeatures[] {
  const lanes: Lane[] = [
    { pieces: ranked, tokens: wantedTokens * LEAD_SHARE },
    ...pageLanes(ranked, search, wantedTokens),
    ...clauseLanes(ranked, search, wantedTokens),
  ];
  const ordered = new Set<PieceFeatures>();
  const spentOn = new Map<Item, number>();
  const maxTokensOf = ({ role, path }: Item): number => {
    if (!limitsPages || (role !== 'prose' && role !== 'guide')) return Infinity;
    return CHANGELOG.test(path)
      ? Math.max(CHANGELOG_HEAD_TOKENS, wantedTokens * CHANGELOG_SHARE)
      : wantedTokens * PAGE_SHARE;
  };
  const take = (features: PieceFeatures): boolean => {
    const { file, piece } = features;
    if (ordered.has(features)) return true;
    const spent = spentOn.get(file) ?? 0;
    if (spent >= maxTokensOf(file)) return false;
    spentOn.set(file, spent + piece.tokens);
    ordered.add(features);
    return true;
  };
  const heads = lanes.filter(({ isHead }) => isHead);
  for (const lane of [...heads, ...lanes, { pieces: ranked, tokens: Infinity }]) {
    let left = lane.tokens;
    for (const features of lane.pieces) {
      if (left <= 0) break;
      if (take(features)) left -= features.piece.tokens;
    }
  }
  return [...new Set([...ordered, ...ranked])];
}

/** For each file that is no source and that the first line names; of several with one name, the shallowest. */
function pageLanes(ranked: readonly PieceFeatures[], { query }: WeightedQuery, wantedTokens: number): Lane[] {
  const pages = [...new Set(ranked.map(({ file }) => file))]
    .filter(({ role }) => role !== 'source' && role !== 'test')
    .sort((a, b) => a.depth - b.depth);
  return query.mentions
    .filter(({ pattern, path }) => pattern !== undefined || query.subject.includes(path))
    .flatMap((mention) => pages.find(({ path }) => mentionsOf(path, [mention]).length > 0) ?? [])
    .map((page) => {
      const pieces = ranked.filter(({ file }) => file === page);
      if (!CHANGELOG.test(page.path)) return { pieces, tokens: wantedTokens * LANE_SHARE };
      const tokens = Math.min(CHANGELOG_HEAD_TOKENS, wantedTokens * LANE_SHARE);
      return { pieces: pieces.sort((a, b) => a.piece.start - b.piece.start), tokens, isHead: true };
    });
}

function clauseLanes(ranked: readonly PieceFeatures[], search: WeightedQuery, wantedTokens: number): Lane[] {
  const { query, weights, hitsOf } = search;
  const clauses = query.subject.split(CLAUSE_END).slice(0, MAX_CLAUSES).map(parseQuery);
  if (clauses.length < 2) return [];
  // A clause that names a page has that page's lane.
  const ofCode = clauses.filter(({ mentions }) => !mentions.some(({ pattern }) => pattern));
  const sources = ranked.filter(({ file }) => file.role === 'source');
  return ofCode.map((clause) => {
    const texts = new Set(clause.terms.map(({ text }) => text));
    const own = weights.all.map((weight, term) => (texts.has(query.terms[term]?.text ?? '') ? weight : 0));
    const scorerOf = memoize((file: Item) => spanScorer(hitsOf(file), own));
    const matches = sources.map(({ file, piece, bestLine }) =>
      bestLine > 0 ? scorerOf(file)(piece.start, piece.end, 0) : 0,
    );
    const least = maxOf(matches) * MIN_CLAUSE_MATCH;
    const pieces = sources.filter((_, at) => (matches[at] ?? 0) > least);
    return { pieces, tokens: wantedTokens * Math.min(LANE_SHARE, CLAUSES_SHARE / ofCode.length) };
  });
}
