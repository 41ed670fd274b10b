import type { FileRole } from '../languages/roles';
import { sum } from '../model/numbers';
import type { Counter } from '../model/tokenizer';
import type { Item } from '../text/item';
import type { CorpusStats } from './corpusStats';
import { mentionsOf, pathTerms } from './paths';
import { rankBySignals, type Scored, type Signal } from './signals';
import { bm25, type WeightedQuery } from './termIndex';

export type RankedFile = Scored<FileFeatures>;

const ROLE_WEIGHTS: Record<FileRole, number> = {
  source: 0,
  other: -0.8,
  guide: -1.2,
  prose: -1.2,
  test: -5.2,
};

/** The weights are fitted to past fixes, as docs/benchmarks.md tells, but for `cited` and `demand`. */
const SIGNALS = {
  text: { weight: 5.5, relative: true, value: (file) => Math.sqrt(file.text) },
  repeats: { weight: 2.2, relative: true, value: (file) => file.repeats },
  names: { weight: 1.1, relative: true, value: (file) => file.names },
  defines: { weight: 1.25, relative: true, value: (file) => file.defines },
  inName: { weight: 1.55, relative: true, value: (file) => file.inName },
  inFolders: { weight: 1.2, relative: true, value: (file) => file.inFolders },
  inScope: { weight: 2.3, value: (file) => file.inScope },
  mentioned: { weight: 2.9, value: (file) => Number(file.isMentioned) },
  cited: { weight: 4, value: (file) => Number(file.isCited) },
  size: { weight: 0.5, value: (file) => Math.log(file.tokens + 50) },
  role: { weight: 1, value: (file) => ROLE_WEIGHTS[file.role] * (1 - file.demand) },
  language: { weight: 4.5, value: (file) => Math.max(file.inMainLanguage, file.demand) },
  // Not for tests: whoever asks about one needs the code under it as much.
  demand: { weight: 1, value: (file) => Number(file.demand === 1 && file.role !== 'test') },
} satisfies Record<string, Signal<FileFeatures>>;

/** Best first, by the logarithm of the chance that the task needs them. */
export function rankFiles(files: readonly FileFeatures[]): RankedFile[] {
  return rankBySignals(files, SIGNALS);
}

/** How one file matches a task. */
export interface FileFeatures {
  readonly file: Item;
  readonly role: FileRole;
  readonly tokens: number;
  /** By BM25: of all terms, of all terms with more credit for repeats, and of whole identifiers. */
  readonly text: number;
  readonly repeats: number;
  readonly names: number;
  /** The worth of the task's identifiers that it defines. */
  readonly defines: number;
  /** The worth of the task's words in its own name, and in its folders'. */
  readonly inName: number;
  readonly inFolders: number;
  /** The share of the task's scope that its path has. */
  readonly inScope: number;
  /** The task has its path; with a line, it is also cited. */
  readonly isMentioned: boolean;
  readonly isCited: boolean;
  /** From 0 to 1: how far the task asks for this file, or for its kind. */
  readonly demand: number;
  /** From 0 to 1: how far it is in a main language of the source. */
  readonly inMainLanguage: number;
}

/** Undefined if the file has none of the task's terms, and the task does not name it. */
export function fileFeatures(
  file: Item,
  search: WeightedQuery,
  corpus: CorpusStats,
  counter: Counter,
): FileFeatures | undefined {
  const { query, termWeights, nameWeights } = search;
  const { counts, defined } = search.hitsOf(file);
  const { role } = file;
  const { extension, nameStems, folderStems } = pathTerms(file);
  const weightOf = (stems: readonly string[]): number =>
    stems.reduce((total, stem) => total + (query.words.has(stem) ? (corpus.pathWeights[stem] ?? 0) : 0), 0);
  const [inName, inFolders] = [weightOf(nameStems), weightOf(folderStems)];
  const mentions = mentionsOf(file.path, query);
  const isMentioned = mentions.length > 0;
  if (counts.size + inName + inFolders === 0 && !isMentioned) return undefined;
  const tokens = file.document.tokens(counter);
  const saturation = 1.2 * (0.4 + (0.6 * tokens) / corpus.meanTokens);
  const scoped = query.scope.filter((stem) => nameStems.includes(stem) || folderStems.includes(stem));
  return {
    file,
    role,
    tokens,
    text: bm25(counts, termWeights, saturation),
    repeats: bm25(counts, termWeights, saturation * 6),
    names: bm25(counts, nameWeights, saturation),
    defines: sum([...defined].map((term) => termWeights[term] ?? 0)),
    inName,
    inFolders,
    inScope: scoped.length / (query.scope.length || 1),
    isMentioned,
    isCited: mentions.some(({ line }) => line !== undefined),
    demand: isMentioned && role !== 'source' ? 1 : (corpus.demand[role] ?? 0),
    inMainLanguage: isMentioned ? 1 : (corpus.inMainLanguage[extension] ?? 0),
  };
}
