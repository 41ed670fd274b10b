import { ListCache } from '../model/listCache';
import type { Counter } from '../model/tokenizer';
import type { Item } from '../text/item';
import { corpusStats, type FileProfile, fileProfile } from './corpusStats';
import { explainPiece } from './explainPiece';
import type { Passage, RankOptions } from './passage';
import { mentionsOf } from './paths';
import { type PieceFeatures, pieceFeatures } from './pieceFeatures';
import { parseQuery, type Query } from './query';
import { type FileFeatures, fileFeatures, type RankedFile, rankFiles } from './rankFiles';
import { rankPieces } from './rankPieces';
import { TermIndex, type WeightedQuery } from './termIndex';

/** So many files are cut into pieces if they score within this much of the best; more, to fill the room. */
const MAX_CLOSE_FILES = 40;
const MAX_SCORE_GAP = 7;
/** More is ranked than is wanted, since some passages will not fit and others are kept anyway. */
const OVERFETCH_FACTOR = 2;

/** Ranks files and their passages by the words of one task. After an edit it redoes only the edited files. */
export class KeywordRanker {
  readonly query: Query;
  private readonly index: TermIndex;
  private readonly profiles: ListCache<Item, FileProfile>;
  private readonly mentioned: ListCache<Item, boolean>;
  /** File scores hold while the search and the corpus statistics do. */
  private files?: {
    search: WeightedQuery;
    corpus: string;
    features: ListCache<Item, FileFeatures | undefined>;
  };
  /** Those of the best files of the last call. */
  private pieces?: { search: WeightedQuery; features: ReadonlyMap<Item, PieceFeatures[]> };

  constructor(
    readonly task: string,
    readonly counter: Counter,
  ) {
    const query = (this.query = parseQuery(task));
    this.index = new TermIndex(query);
    this.profiles = new ListCache((file) => fileProfile(file, query, counter));
    this.mentioned = new ListCache((file) => !file.kind && mentionsOf(file.path, query).length > 0);
  }

  /** The passages that matter to the task, best first; none if it matches nothing. */
  async rank(files: readonly Item[], options: RankOptions): Promise<Passage[]> {
    const { query, counter } = this;
    if (query.terms.length + query.mentions.length === 0) return [];
    const search = await this.index.search(files, options.checkpoint);
    const best = bestFiles(rankFiles(this.matchingFiles(files, search)), options.wantedTokens);

    const known = this.pieces?.search === search ? this.pieces.features : undefined;
    const featuresOf = (file: Item): PieceFeatures[] => {
      const found = known?.get(file) ?? pieceFeatures(file, search, counter);
      features.set(file, found);
      return found;
    };
    const features = new Map<Item, PieceFeatures[]>();
    const pieces = await rankPieces(best, search, featuresOf, options.checkpoint);
    this.pieces = { search, features };

    const passages: Passage[] = [];
    let left = options.wantedTokens * OVERFETCH_FACTOR;
    for (const ranked of pieces) {
      const { start, end, tokens } = ranked.features.piece;
      const passage = {
        file: ranked.file,
        start,
        end,
        why: (ranked.features.why ??= explainPiece(ranked, search)),
      };
      if (options.isExcluded?.(passage)) continue;
      passages.push(passage);
      if (tokens <= options.wantedTokens) left -= tokens;
      if (left < 0) break;
    }
    return passages;
  }

  /** The files whose path the task has. */
  mentionedFiles(files: readonly Item[]): Item[] {
    return this.mentioned.filter(files);
  }

  private matchingFiles(files: readonly Item[], search: WeightedQuery): FileFeatures[] {
    const stats = corpusStats(this.profiles.map(files), this.query);
    const corpus = JSON.stringify(stats);
    if (this.files?.search !== search || this.files.corpus !== corpus) {
      this.files = {
        search,
        corpus,
        features: new ListCache((file) => fileFeatures(file, search, stats, this.counter)),
      };
    }
    return this.files.features.map(files).filter((features) => features !== undefined);
  }
}

function bestFiles(ranked: readonly RankedFile[], wantedTokens: number): RankedFile[] {
  const best = ranked[0]?.score ?? 0;
  let left = wantedTokens * OVERFETCH_FACTOR;
  return ranked.filter(({ candidate, score }, place) => {
    const isWanted = (place < MAX_CLOSE_FILES && best - score < MAX_SCORE_GAP) || left > 0;
    left -= Math.min(candidate.tokens, wantedTokens / 4);
    return isWanted;
  });
}
