import type { Role } from '../languages/roles';
import { sum } from '../model/numbers';
import type { Counter } from '../model/tokenizer';
import type { Item } from '../text/item';
import type { CorpusStats } from './corpusStats';
import { mentionsOf, pathFacts } from './paths';
import { bm25, type Search } from './search';
import { type Scored, type Signal, weigh } from './signals';

export type RankedFile = Scored<FileFacts>;

const ROLE_WEIGHTS: Record<Role, number> = { source: 0, other: -0.8, guide: -1.2, prose: -1.2, test: -5.2 };

/** The weights are fitted to past fixes, as docs/benchmarks.md tells, but for `cited` and `asked`. */
const SIGNALS = {
  text: { weight: 5.5, relative: true, of: (file) => Math.sqrt(file.text) },
  repeats: { weight: 2.2, relative: true, of: (file) => file.repeats },
  names: { weight: 1.1, relative: true, of: (file) => file.names },
  defines: { weight: 1.25, relative: true, of: (file) => file.defines },
  inName: { weight: 1.55, relative: true, of: (file) => file.inName },
  inFolders: { weight: 1.2, relative: true, of: (file) => file.inFolders },
  inScope: { weight: 2.3, of: (file) => file.inScope },
  mentioned: { weight: 2.9, of: (file) => Number(file.isMentioned) },
  cited: { weight: 4, of: (file) => Number(file.isCited) },
  size: { weight: 0.5, of: (file) => Math.log(file.tokens + 50) },
  role: { weight: 1, of: (file) => ROLE_WEIGHTS[file.role] * (1 - file.asked) },
  language: { weight: 4.5, of: (file) => Math.max(file.inMainLanguage, file.asked) },
  // Not for tests: whoever asks about one needs the code under it as much.
  asked: { weight: 1, of: (file) => Number(file.asked === 1 && file.role !== 'test') },
} satisfies Record<string, Signal<FileFacts>>;

/** Best first, by the logarithm of the chance that the task needs them. */
export function rankFiles(files: readonly FileFacts[]): RankedFile[] {
  return weigh(files, SIGNALS);
}

/** How one file matches a task. */
export interface FileFacts {
  readonly file: Item;
  readonly role: Role;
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
  readonly asked: number;
  /** From 0 to 1: how far it is in a main language of the source. */
  readonly inMainLanguage: number;
}

/** Undefined if the file has none of the task's terms, and the task does not name it. */
export function fileFacts(
  file: Item,
  search: Search,
  corpus: CorpusStats,
  counter: Counter,
): FileFacts | undefined {
  const { query, worth, nameWorth } = search;
  const { counts, defined } = search.hitsOf(file);
  const { role } = file;
  const { extension, nameStems, folderStems } = pathFacts(file);
  const worthOf = (stems: readonly string[]): number =>
    stems.reduce((total, stem) => total + (query.words.has(stem) ? (corpus.pathWorth[stem] ?? 0) : 0), 0);
  const [inName, inFolders] = [worthOf(nameStems), worthOf(folderStems)];
  const mentions = mentionsOf(file.path, query);
  const isMentioned = mentions.length > 0;
  if (counts.size + inName + inFolders === 0 && !isMentioned) return undefined;
  const tokens = file.document.tokens(counter);
  const halfAt = 1.2 * (0.4 + (0.6 * tokens) / corpus.meanTokens);
  const scoped = query.scope.filter((stem) => nameStems.includes(stem) || folderStems.includes(stem));
  return {
    file,
    role,
    tokens,
    text: bm25(counts, worth, halfAt),
    repeats: bm25(counts, worth, halfAt * 6),
    names: bm25(counts, nameWorth, halfAt),
    defines: sum([...defined].map((term) => worth[term] ?? 0)),
    inName,
    inFolders,
    inScope: scoped.length / (query.scope.length || 1),
    isMentioned,
    isCited: mentions.some(({ line }) => line !== undefined),
    asked: isMentioned && role !== 'source' ? 1 : (corpus.asked[role] ?? 0),
    inMainLanguage: isMentioned ? 1 : (corpus.inMainLanguage[extension] ?? 0),
  };
}
