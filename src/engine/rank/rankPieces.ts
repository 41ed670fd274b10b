import { linesOf } from '../cut/lines';
import type { Source, TextItem } from '../input/item';
import { memoize } from '../memoize';
import { sum } from '../numbers';
import { scanSections } from '../sections/scan';
import type { Section } from '../sections/section';
import type { Counter } from '../tokens/counter';
import type { RankOptions } from './passage';
import { mentionsOf } from './paths';
import { piecesOf, type Piece } from './pieces';
import type { RankedFile } from './rankFiles';
import { spanScorer, type Search } from './search';
import { scaleToBest, weigh, type Weighed } from './signals';
import { PIECE_WEIGHTS, type PieceSignal } from './weights';
import { nameKey, stemOf, wordsOf } from './words';

export interface RankedPiece extends Weighed<PieceSignal> {
  readonly file: TextItem;
  readonly piece: Piece;
}

const NEAR_LINES = 12;
const FAR_LINES = 60;

/** Every piece of the files, by the chance that a token of it is needed. */
export async function rankPieces(
  files: readonly RankedFile[],
  search: Search,
  options: RankOptions,
): Promise<RankedPiece[]> {
  const ranked: RankedPiece[] = [];
  const bestFile = files[0]?.score ?? 0;
  for (const one of files) {
    await options.pause();
    const own = signalsOf(one, bestFile, search, options.counter);
    scaleToBest(own, ['nearInFile', 'ownerInFile']);
    for (const piece of own) ranked.push(piece);
  }
  scaleToBest(ranked, [
    'own',
    'ownRoot',
    'near',
    'far',
    'owner',
    'subject',
    'names',
    'pairs',
    'title',
    'outerTitle',
  ]);
  weigh(ranked, PIECE_WEIGHTS);
  link(ranked, options.counter);
  weigh(ranked, PIECE_WEIGHTS);
  return ranked;
}

const knownPieces = memoize((counter: Counter) =>
  memoize((source: Source) =>
    memoize((sections: readonly Section[]) => piecesOf(sections, linesOf(source, counter))),
  ),
);
const stemsOfName = memoize(({ name = '' }: Section) => [...new Set(wordsOf(name).map(stemOf))]);

function signalsOf(
  { file, score: fileScore, signals: ofFile }: RankedFile,
  bestFile: number,
  search: Search,
  counter: Counter,
): RankedPiece[] {
  const { query, worth } = search;
  const lines = linesOf(file.source, counter);
  const hits = search.hitsOf(file);
  const score = spanScorer(hits, worth);
  const subject = spanScorer(
    hits,
    worth.map((value, term) => (query.terms[term]?.inSubject ? value : 0)),
  );
  const names = spanScorer(
    hits,
    worth.map((value, term) => (query.terms[term]?.kind === 'name' ? value : 0)),
  );
  const pairs = spanScorer(
    hits,
    worth.map((value, term) => (query.terms[term]?.kind === 'pair' ? value : 0)),
  );
  const cited = mentionsOf(file.path, query).flatMap(({ line }) => line ?? []);
  const about = memoize((section: Section) => {
    const stems = stemsOfName(section);
    const terms = stems.flatMap((stem) => query.words.get(stem) ?? []);
    const tokens = lines.tokens(section.start, section.end);
    return {
      score: score(section.start, section.end, 0.6 + tokens / 800),
      title: sum(terms.map((term) => worth[term] ?? 0)),
      cover: terms.length / (stems.length || 1),
      named: Number(query.names.has(nameKey(section.name ?? ''))),
      tokens,
    };
  });

  return knownPieces(counter)(file.source)(scanSections(file)).map((piece) => {
    const { start, end, owners } = piece;
    const [inner, ...outer] = owners.map(about);
    const own = score(start, end, 0.6);
    const near = score(start - NEAR_LINES, end + NEAR_LINES, 1);
    const signals = {
      file: fileScore - bestFile,
      fileSize: ofFile.size,
      fileText: ofFile.text,
      fileWindow: ofFile.window,
      own,
      ownRoot: Math.sqrt(own),
      near,
      nearInFile: near,
      far: score(start - FAR_LINES, end + FAR_LINES, 2),
      owner: inner?.score ?? own,
      ownerInFile: inner?.score ?? own,
      subject: subject(start - 3, end + 3, 0.6),
      names: names(start - 3, end + 3, 0.6),
      pairs: pairs(start - 3, end + 3, 0.6),
      title: inner?.title ?? 0,
      cover: inner?.cover ?? 0,
      named: inner?.named ?? 0,
      outerTitle: Math.max(0, ...outer.map(({ title }) => title)),
      outerNamed: Math.max(0, ...outer.map(({ named }) => named)),
      ownerSize: Math.log((inner?.tokens ?? piece.tokens) + 20),
      loose: Number(!inner),
      size: Math.log(piece.tokens + 10),
      density: Math.log((piece.tokens + 10) / (end - start + 1)),
      comments: piece.comments,
      allComments: Number(piece.comments > 0.9),
      logic: Math.sqrt(piece.logic),
      imports: Number(piece.isImports),
      importsOfBest: Number(piece.isImports) * Math.exp(fileScore - bestFile),
      cited: Math.max(
        0,
        ...cited.map((line) => 1 / (1 + Math.max(0, start - line, line - end + 1) / NEAR_LINES)),
      ),
      callee: 0,
      caller: 0,
      kin: 0,
      sibling: 0,
    };
    return { file, piece, signals, score: 0 };
  });
}

const identifiers = new WeakMap<Piece, ReadonlySet<string>>();
function identifiersOf({ file, piece }: RankedPiece, counter: Counter): ReadonlySet<string> {
  const found =
    identifiers.get(piece) ??
    new Set(
      linesOf(file.source, counter)
        .text(piece.start, piece.end)
        .slice(0, 4000)
        .match(/[A-Za-z_]\w{3,}/g),
    );
  identifiers.set(piece, found);
  return found;
}

function link(ranked: readonly RankedPiece[], counter: Counter): void {
  const used = new Map<string, number>();
  const defined = new Map<string, number>();
  const holders = new Map<string, number>();
  const ownerBest = new Map<Section, number>();
  const pool = ranked.slice(0, 1500);
  for (const one of pool)
    for (const name of identifiersOf(one, counter)) holders.set(name, (holders.get(name) ?? 0) + 1);
  const rarity = (name: string): number => Math.log(1 + pool.length / (holders.get(name) ?? 1)) ** 2;
  for (const [place, one] of ranked.slice(0, 20).entries()) {
    const weight = 1 / (1 + place / 4);
    for (const name of identifiersOf(one, counter)) used.set(name, (used.get(name) ?? 0) + weight);
    const [owner] = one.piece.owners;
    if (owner && !ownerBest.has(owner)) ownerBest.set(owner, weight);
    if (owner?.name && !defined.has(owner.name)) defined.set(owner.name, weight);
  }
  for (const one of ranked) {
    const [owner] = one.piece.owners;
    if (owner?.name)
      one.signals.callee = Math.sqrt(Math.min(1, used.get(owner.name) ?? 0) * rarity(owner.name));
    if (owner) one.signals.sibling = ownerBest.get(owner) ?? 0;
  }
  for (const one of pool) {
    for (const name of identifiersOf(one, counter)) {
      if (name !== one.piece.owners[0]?.name)
        one.signals.caller = Math.max(one.signals.caller, (defined.get(name) ?? 0) * rarity(name));
      if ((holders.get(name) ?? 0) > 1) one.signals.kin += Math.min(1, used.get(name) ?? 0) * rarity(name);
    }
    one.signals.kin = Math.sqrt(one.signals.kin);
  }
  scaleToBest(ranked, ['callee', 'caller', 'kin']);
}
