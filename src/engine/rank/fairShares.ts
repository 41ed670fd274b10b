// A ranking by score alone spends all on the strongest part of a task. Each clause, each page that the task asks
// for and the definitions that the best matches use get a share; and pages and tests get no more than theirs.
import { memoize } from '../model/memoize';
import { maxOf } from '../model/numbers';
import type { Item } from '../text/item';
import type { CorpusStats } from './corpusStats';
import type { Feedback } from './feedback';
import { CHANGELOG, mentionsOf } from './mentions';
import type { PieceFeatures } from './pieceFeatures';
import { askedRoles, parseQuery } from './query';
import { spanScorer, type WeightedQuery } from './termIndex';

export interface Ranking {
  /** Best first. */
  readonly ranked: readonly PieceFeatures[];
  readonly search: WeightedQuery;
  readonly corpus: CorpusStats;
  readonly feedback: Feedback;
}

/** Pieces, best first, and the share of the room that they are sure to get. */
type Lane = readonly [pieces: readonly PieceFeatures[], share: number];

/** The best pieces come after what the task asks for outright, and before the other lanes. */
const LEAD_SHARE = 0.3;
const LANE_SHARE = 0.1;
const MAX_CLAUSES_SHARE = 0.4;
const ROLE_SHARE = 0.25;
const USED_SHARE = 0.12;
/** The most for one page, and for all pages or all tests that were not asked for. */
const [MAX_PAGE_SHARE, MAX_UNASKED_SHARE] = [0.2, 0.12];
/** A changelog's head shows its form. Its older entries match many tasks and answer few. */
const CHANGELOG_HEAD_TOKENS = 350;
const CLAUSE_END = /[;.?!] +|,? (?:and|then|also) | (?:like|similar to) /;
const MAX_CLAUSES = 6;
/** A piece serves a clause if it matches this well, as a share of the best match. */
const MIN_CLAUSE_MATCH = 0.6;
/** The chance of the pieces that use a definition, for it to count as used. */
const MIN_USE = 0.01;

/** The ranked pieces, reordered so that the first `room` tokens hold every share. What is over a limit comes last. */
export function withFairShares(ranking: Ranking, room: number): PieceFeatures[] {
  const { ranked } = ranking;
  const pages = namedPages(ranking);
  const piecesOf = (page: Item): PieceFeatures[] => ranked.filter(({ file }) => file === page);
  const lanes: Lane[] = [
    ...pages
      .filter(({ path }) => CHANGELOG.test(path))
      .map((page): Lane => [
        piecesOf(page).sort((a, b) => a.piece.start - b.piece.start),
        Math.min(LANE_SHARE, CHANGELOG_HEAD_TOKENS / room),
      ]),
    [ranked.filter(({ nearCitation }) => nearCitation === 1), LANE_SHARE],
    ...pages.map((page): Lane => [piecesOf(page), LANE_SHARE]),
    ...roleLanes(ranking),
    [ranked, LEAD_SHARE],
    ...clauseLanes(ranking),
    usedLane(ranking),
    [ranked, Infinity],
  ];

  const limitsOf = memoize((file: Item) => limitsFor(file, ranking, pages.includes(file), room));
  const ordered = new Set<PieceFeatures>();
  const spent = new Map<unknown, number>();
  for (const [pieces, share] of lanes) {
    let left = room * share;
    for (const features of pieces) {
      if (left <= 0) break;
      const { file, piece } = features;
      if (!ordered.has(features)) {
        if (limitsOf(file).some(([group, max]) => (spent.get(group) ?? 0) >= max)) continue;
        for (const [group] of limitsOf(file)) spent.set(group, (spent.get(group) ?? 0) + piece.tokens);
        ordered.add(features);
      }
      left -= piece.tokens;
    }
  }
  return [...new Set([...ordered, ...ranked])];
}

/** The groups that a file's pieces count toward, each with its most tokens. */
function limitsFor(
  file: Item,
  { corpus, search }: Ranking,
  isNamed: boolean,
  room: number,
): [group: unknown, max: number][] {
  const { role, path, picked, kind } = file;
  if (role === 'source' || role === 'other' || kind || corpus.isProse) return [];
  const isAsked =
    isNamed ||
    picked === true ||
    corpus.demand[role] === 1 ||
    mentionsOf(path, search.query.mentions).length > 0;
  const unasked: [unknown, number][] = isAsked
    ? []
    : [[role === 'test' ? 'tests' : 'pages', room * MAX_UNASKED_SHARE]];
  if (role === 'test') return unasked;
  // Asked what changed, the changelog is the answer.
  const isForm = CHANGELOG.test(path) && search.query.kind !== 'question';
  return [...unasked, [file, isForm ? CHANGELOG_HEAD_TOKENS : room * MAX_PAGE_SHARE]];
}

/** The files that are no code and that the first line names; of several with one name, the shallowest. */
function namedPages({ ranked, search: { query } }: Ranking): Item[] {
  const pages = [...new Set(ranked.map(({ file }) => file))]
    .filter(({ role }) => role !== 'source' && role !== 'test')
    .sort((a, b) => a.depth - b.depth);
  return query.mentions
    .filter(({ path }) => query.subject.includes(path))
    .flatMap((mention) => pages.find(({ path }) => mentionsOf(path, [mention]).length > 0) ?? []);
}

/** The ranker is fitted to tasks that source answers, so it would pass over the tests or docs that a task asks for. */
function roleLanes({ ranked, search }: Ranking): Lane[] {
  return askedRoles(search.query).map((roles) => [
    ranked.filter(({ file, bestLine }) => roles.includes(file.role) && bestLine > 0),
    ROLE_SHARE,
  ]);
}

function clauseLanes({ ranked, search: { query, weights, hitsOf } }: Ranking): Lane[] {
  const clauses = query.subject.split(CLAUSE_END, MAX_CLAUSES).map(parseQuery);
  if (clauses.length < 2) return [];
  // A clause that names a page has that page's lane.
  const ofCode = clauses.filter(({ mentions }) => !mentions.some(({ pattern }) => pattern));
  const sources = ranked.filter(({ file, bestLine }) => file.role === 'source' && bestLine > 0);
  return ofCode.map((clause) => {
    const texts = new Set(clause.terms.map(({ text }) => text));
    const own = weights.all.map((weight, term) => (texts.has(query.terms[term]?.text ?? '') ? weight : 0));
    const scorerOf = memoize((file: Item) => spanScorer(hitsOf(file), own));
    const matches = sources.map(({ file, piece }) => scorerOf(file)(piece.start, piece.end, 0));
    const least = maxOf(matches) * MIN_CLAUSE_MATCH;
    return [
      sources.filter((_, at) => (matches[at] ?? 0) > least),
      Math.min(LANE_SHARE, MAX_CLAUSES_SHARE / ofCode.length),
    ];
  });
}

/** An answer follows the calls, so a question gets the definitions that its best matches use and that its words name. */
function usedLane({ ranked, search, feedback }: Ranking): Lane {
  const useOf = ({ owner }: PieceFeatures): number => feedback.used.get(owner?.name ?? '') ?? 0;
  const isUsed = (features: PieceFeatures): boolean => {
    const { file, owner, piece } = features;
    const isDistinctive = /[a-z][A-Z_]/.test(owner?.name ?? '');
    return (
      file.role === 'source' &&
      isDistinctive &&
      useOf(features) >= MIN_USE &&
      !!owner?.inName &&
      piece.comments < 0.9
    );
  };
  const worthOf = (features: PieceFeatures): number =>
    Math.sqrt(useOf(features)) * (features.owner?.inName ?? 0) ** 2;
  return [
    search.query.kind === 'question' ? ranked.filter(isUsed).sort((a, b) => worthOf(b) - worthOf(a)) : [],
    USED_SHARE,
  ];
}
