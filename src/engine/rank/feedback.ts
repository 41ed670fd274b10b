// Pseudo-relevance feedback: what the best pieces of a first ranking say about the others.
import type { CacheSlot } from '../text/document';
import { absolute, relative, type Signals } from './model';
import type { PieceFeatures } from './pieceFeatures';
import type { Piece } from './pieces';

/** By piece, the chance that the task needs it. The best come first. */
export type Chances = ReadonlyMap<PieceFeatures, number>;

const MAX_SEEDS = 30;
const MAX_TEST_SEEDS = 6;
const IDENTIFIER = /[A-Za-z_$][\w$]{2,80}/g;
const COMMENT_LINE = /^[ \t]*(?:\/\/|\/?\*|# ).*/gm;
/** Enough for any piece but one with a giant line. */
const MAX_PIECE_LENGTH = 4_000;

const IDENTIFIERS: CacheSlot<Map<Piece, ReadonlySet<string>>> = { size: 1 };

function identifiersIn({ file: { document }, piece }: PieceFeatures): ReadonlySet<string> {
  const byPiece = document.cached(IDENTIFIERS, '', () => new Map<Piece, ReadonlySet<string>>());
  let identifiers = byPiece.get(piece);
  if (!identifiers) {
    const text =
      piece.comments > 0.9 ? '' : document.slice(piece.start, piece.end).slice(0, MAX_PIECE_LENGTH);
    byPiece.set(piece, (identifiers = new Set(text.replace(COMMENT_LINE, '').match(IDENTIFIER))));
  }
  return identifiers;
}

export class Feedback {
  /** By identifier, the chance of the best pieces that use it; and the same for the best-matching tests. */
  readonly used = new Map<string, number>();
  readonly usedByTests = new Map<string, number>();
  /** By name, the chance of the best pieces that define it. */
  private readonly defined = new Map<string, number>();
  private readonly seeds: ReadonlySet<PieceFeatures>;

  constructor(private readonly chances: Chances) {
    const pieces = [...chances.keys()];
    this.seeds = new Set(pieces.slice(0, MAX_SEEDS));
    for (const seed of this.seeds) {
      const chance = this.chanceOf(seed);
      if (seed.owner) add(this.defined, seed.owner.name, chance);
      if (!seed.piece.isImports) addUses(this.used, seed, chance);
    }
    const tests = pieces.filter(
      ({ file, piece, text }) => file.role === 'test' && !piece.isImports && text.all > 0,
    );
    const bestTests = tests.sort((a, b) => b.text.all - a.text.all).slice(0, MAX_TEST_SEEDS);
    for (const [place, test] of bestTests.entries()) addUses(this.usedByTests, test, 1 / (2 + place));
  }

  /** `all` are the pieces of every file in order, and `shortlist` those that will be ranked. */
  signals(all: readonly PieceFeatures[], shortlist: readonly PieceFeatures[]): Signals<PieceFeatures> {
    const within = new Map<object, number>();
    const beside = new Map<PieceFeatures, number>();
    const definitions = new Map<string, Set<object>>();
    all.forEach((features, at) => {
      const { file, owner, outer } = features;
      const chance = this.chanceOf(features);
      for (const group of [file, owner, outer]) if (group) add(within, group, chance);
      for (const other of [all[at - 1], all[at + 1]]) if (other?.file === file) add(beside, other, chance);
      if (owner) definitions.set(owner.name, (definitions.get(owner.name) ?? new Set()).add(owner));
    });
    const holders = new Map<string, number>();
    for (const features of shortlist) for (const name of identifiersIn(features)) add(holders, name, 1);

    const others = (group: object | undefined, features: PieceFeatures): number =>
      logChance(group ? (within.get(group) ?? 0) - this.chanceOf(features) : 0);
    const shared = (uses: ReadonlyMap<string, number>, name = ''): number =>
      (uses.get(name) ?? 0) / (definitions.get(name)?.size ?? 1);
    const ownShare = (features: PieceFeatures): number =>
      this.seeds.has(features) ? this.chanceOf(features) : 0;
    /** The weight in `names` of the piece's identifiers, each shared among the pieces that have it. */
    const overlap = (features: PieceFeatures, names: ReadonlyMap<string, number>, own: number): number => {
      let total = 0;
      for (const name of identifiersIn(features)) {
        const weight = names.get(name);
        if (weight && name !== features.owner?.name)
          total += Math.max(0, weight - own) / (holders.get(name) ?? 1);
      }
      return total;
    };
    return {
      chance: absolute((features) => logChance(this.chanceOf(features))),
      chanceOfOwner: absolute((features) => others(features.owner, features)),
      chanceOfOuter: absolute((features) => others(features.outer ?? features.file, features)),
      chanceOfFile: absolute((features) => others(features.file, features)),
      importsOfLikelyFile: absolute(
        (features) => features.piece.isImports && Math.sqrt(within.get(features.file) ?? 0),
      ),
      shareOfFile: absolute(({ file }) => within.get(file)),
      shareOfOwner: absolute(({ owner }) => owner && Math.sqrt(within.get(owner) ?? 0)),
      chanceBeside: absolute((features) => logChance(beside.get(features) ?? 0)),
      called: absolute(({ owner }) => logChance(shared(this.used, owner?.name))),
      outerCalled: absolute(({ outer }) => logChance(shared(this.used, outer?.name))),
      calledByTests: absolute(({ owner }) => Math.sqrt(shared(this.usedByTests, owner?.name))),
      outerCalledByTests: absolute(({ outer }) => Math.sqrt(shared(this.usedByTests, outer?.name))),
      calls: absolute((features) => logChance(overlap(features, this.defined, 0))),
      sameName: absolute(({ owner }) =>
        logChance(owner ? (this.defined.get(owner.name) ?? 0) - (within.get(owner) ?? 0) : 0),
      ),
      similar: absolute((features) => logChance(overlap(features, this.used, ownShare(features)))),
      similarToTests: relative((features) =>
        features.file.role === 'test' ? 0 : Math.sqrt(overlap(features, this.usedByTests, 0)),
      ),
    };
  }

  private chanceOf(features: PieceFeatures): number {
    return this.chances.get(features) ?? 0;
  }
}

/** From 0 for no chance to about 1 for certainty. */
function logChance(chance: number): number {
  return Math.log(1 + 1_000 * Math.max(0, chance)) / 7;
}

function addUses(uses: Map<string, number>, features: PieceFeatures, weight: number): void {
  for (const name of identifiersIn(features)) if (name !== features.owner?.name) add(uses, name, weight);
}

function add<K>(totals: Map<K, number>, key: K, amount: number): void {
  totals.set(key, (totals.get(key) ?? 0) + amount);
}
