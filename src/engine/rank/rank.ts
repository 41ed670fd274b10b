import { ListCache } from '../model/listCache';
import type { Counter } from '../model/tokenizer';
import type { Item } from '../text/item';
import { corpusStats, type FileProfile, fileProfile } from './corpusStats';
import type { Passage, RankOptions } from './passage';
import { mentionsOf } from './paths';
import { type PieceFacts, pieceFacts } from './pieceFacts';
import { type Query, queryOf } from './query';
import { type FileFacts, fileFacts, type RankedFile, rankFiles } from './rankFiles';
import { rankPieces } from './rankPieces';
import { type Search, TermIndex } from './search';
import { whyOf } from './why';

/** So many files are cut into pieces if they score within this much of the best; more, to fill the room. */
const LIKELY_FILES = 40;
const LIKELY_GAP = 7;
/** More is ranked than is wanted, since some passages will not fit and others are kept anyway. */
const SURPLUS = 2;

/** Ranks files and their passages by the words of one task. After an edit it redoes only the edited files. */
export class KeywordRanker {
  readonly query: Query;
  private readonly index: TermIndex;
  private readonly profiles: ListCache<Item, FileProfile>;
  private readonly mentioned: ListCache<Item, boolean>;
  /** File scores hold while the search and the corpus statistics do. */
  private files?: { search: Search; corpus: string; facts: ListCache<Item, FileFacts | undefined> };
  /** Those of the best files of the last call. */
  private pieces?: { search: Search; facts: ReadonlyMap<Item, PieceFacts[]> };

  constructor(
    readonly task: string,
    readonly counter: Counter,
  ) {
    const query = (this.query = queryOf(task));
    this.index = new TermIndex(query);
    this.profiles = new ListCache((file) => fileProfile(file, query, counter));
    this.mentioned = new ListCache((file) => !file.kind && mentionsOf(file.path, query).length > 0);
  }

  /** The passages that matter to the task, best first; none if it matches nothing. */
  async rank(files: readonly Item[], options: RankOptions): Promise<Passage[]> {
    const { query, counter } = this;
    if (query.terms.length + query.mentions.length === 0) return [];
    const search = await this.index.search(files, options.pause);
    const best = bestFiles(rankFiles(this.matchingFiles(files, search)), options.wantedTokens);

    const known = this.pieces?.search === search ? this.pieces.facts : undefined;
    const factsOf = (file: Item): PieceFacts[] => {
      const found = known?.get(file) ?? pieceFacts(file, search, counter);
      facts.set(file, found);
      return found;
    };
    const facts = new Map<Item, PieceFacts[]>();
    const pieces = await rankPieces(best, search, factsOf, options.pause);
    this.pieces = { search, facts };

    const passages: Passage[] = [];
    let left = options.wantedTokens * SURPLUS;
    for (const ranked of pieces) {
      const { start, end, tokens } = ranked.facts.piece;
      const passage = { file: ranked.file, start, end, why: (ranked.facts.why ??= whyOf(ranked, search)) };
      if (options.isBarred?.(passage)) continue;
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

  private matchingFiles(files: readonly Item[], search: Search): FileFacts[] {
    const stats = corpusStats(this.profiles.map(files), this.query);
    const corpus = JSON.stringify(stats);
    if (this.files?.search !== search || this.files.corpus !== corpus) {
      this.files = {
        search,
        corpus,
        facts: new ListCache((file) => fileFacts(file, search, stats, this.counter)),
      };
    }
    return this.files.facts.map(files).filter((facts) => facts !== undefined);
  }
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
