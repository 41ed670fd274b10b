import { tokensOf } from '../cut/lines';
import type { TextItem } from '../input/item';
import type { Role } from '../input/roles';
import { sum } from '../numbers';
import type { Counter } from '../tokens/counter';
import { askedFor } from './intent';
import { mentionsOf, pathFacts, type PathFacts } from './paths';
import { bm25, type Search } from './search';
import { highest } from './signals';

/** How one file matches a task. */
export interface FileFacts {
  readonly file: TextItem;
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

/** A language with this share of the commonest one's tokens counts as a main one too. */
const MAIN_LANGUAGE_SHARE = 0.25;
/** With so much more prose than source, the prose is the project. */
const PROSE_PROJECT_RATIO = 10;

/** Of the files that have any of the task's terms, or that it names. */
export function matchingFiles(files: readonly TextItem[], search: Search, counter: Counter): FileFacts[] {
  const { query, worth, nameWorth } = search;
  const all = files.map((file) => ({ file, path: pathFacts(file), tokens: tokensOf(file.source, counter) }));
  const meanTokens = sum(all.map(({ tokens }) => tokens)) / all.length || 1;
  const pathWorth = pathWorthIn(
    all.map(({ path }) => path),
    search,
  );

  const byRole = new Map<Role, number>();
  const byLanguage = new Map<string, number>();
  for (const { path, tokens } of all) {
    addTo(byRole, path.role, tokens);
    if (path.role === 'source') addTo(byLanguage, path.extension, tokens);
  }
  const mainTokens = highest(byLanguage.values()) * MAIN_LANGUAGE_SHARE || 1;
  const asked = new Map([...byRole.keys()].map((role) => [role, askedFor(role, query.subject)]));
  if ((byRole.get('prose') ?? 0) > (byRole.get('source') ?? 0) * PROSE_PROJECT_RATIO) asked.set('prose', 1);

  return all.flatMap(({ file, path, tokens }): FileFacts | [] => {
    const { counts, defined } = search.hitsOf(file);
    const { role, extension, nameStems, folderStems } = path;
    const [inName, inFolders] = [pathWorth(nameStems), pathWorth(folderStems)];
    const mentions = mentionsOf(file.path, query);
    const isMentioned = mentions.length > 0;
    if (counts.size + inName + inFolders === 0 && !isMentioned) return [];
    const halfAt = 1.2 * (0.4 + (0.6 * tokens) / meanTokens);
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
      asked: isMentioned && role !== 'source' ? 1 : (asked.get(role) ?? 0),
      inMainLanguage: isMentioned ? 1 : Math.min(1, Math.sqrt((byLanguage.get(extension) ?? 0) / mainTokens)),
    };
  });
}

/** A word tells more in a path the fewer paths have it. */
function pathWorthIn(paths: readonly PathFacts[], { query }: Search): (stems: readonly string[]) => number {
  const holders = new Map<string, number>();
  for (const { nameStems, folderStems } of paths) {
    for (const stem of [...nameStems, ...folderStems]) if (query.words.has(stem)) addTo(holders, stem, 1);
  }
  const worth = new Map<string, number>();
  for (const [stem, term] of query.words) {
    worth.set(stem, (query.terms[term]?.weight ?? 0) * Math.log(1 + paths.length / (holders.get(stem) ?? 1)));
  }
  return (stems) => stems.reduce((total, stem) => total + (worth.get(stem) ?? 0), 0);
}

function addTo<K>(totals: Map<K, number>, key: K, amount: number): void {
  totals.set(key, (totals.get(key) ?? 0) + amount);
}
