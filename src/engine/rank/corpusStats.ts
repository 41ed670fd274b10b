import type { FileRole } from '../languages/roles';
import { maxOf, sum } from '../model/numbers';
import type { FileFacts } from './fileFacts';
import type { PathTerms } from './paths';
import { asksFor, type Query } from './query';

/** What the files are like as a whole. Sizes are rounded, so that an edit seldom changes it. */
export interface CorpusStats {
  readonly meanTokens: number;
  /** By stem: a word tells more in a path the fewer paths have it. */
  readonly pathRarity: Readonly<Record<string, number>>;
  /** 1 for the roles that the task asks for. */
  readonly demand: Partial<Record<FileRole, number>>;
  /** Its prose is the project, and not a description of it. */
  readonly isProse: boolean;
  /** By extension. */
  readonly inMainLanguage: Readonly<Record<string, number>>;
}

/** A language with this share of the commonest one's tokens counts as a main one too. */
const MAIN_LANGUAGE_SHARE = 0.25;
/** With so much more prose than source, the prose is the project. */
const PROSE_PROJECT_RATIO = 10;

export function corpusStats(
  { files, paths, tokens }: FileFacts,
  pathStems: readonly PathStems[],
  query: Query,
): CorpusStats {
  const byRole = new Map<FileRole, number>();
  const byLanguage = new Map<string, number>();
  const pathCounts = new Map<string, number>();
  files.forEach(({ role }, at) => {
    addTo(byRole, role, tokens[at] ?? 0);
    if (role === 'source') addTo(byLanguage, paths[at]?.extension ?? '', tokens[at] ?? 0);
    pathStems[at]?.forEach((stem) => addTo(pathCounts, stem, 1));
  });
  const mainTokens = maxOf(byLanguage.values()) * MAIN_LANGUAGE_SHARE || 1;
  const isProse = (byRole.get('prose') ?? 0) > (byRole.get('source') ?? 0) * PROSE_PROJECT_RATIO;
  return {
    isProse,
    meanTokens: rounded(sum(byRole.values()) / files.length) || 1,
    pathRarity: recordOf(pathCounts, (count) => rounded(Math.log(1 + files.length / count))),
    demand: recordOf(byRole, (_, role) => Number((role === 'prose' && isProse) || asksFor(role, query))),
    inMainLanguage: recordOf(byLanguage, (tokens) => rounded(Math.min(1, Math.sqrt(tokens / mainTokens)))),
  };
}

/** The query's words that a path has, if any. */
export type PathStems = readonly string[] | undefined;

export function pathStemsOf({ nameStems, folder }: PathTerms, { words }: Query): PathStems {
  let stems: string[] | undefined;
  for (const stem of nameStems) if (words.has(stem)) (stems ??= []).push(stem);
  for (const stem of folder.stems) if (words.has(stem)) (stems ??= []).push(stem);
  return stems;
}

function rounded(value: number): number {
  return Number(value.toPrecision(3));
}

function recordOf<K extends string, V>(
  map: ReadonlyMap<K, V>,
  compute: (value: V, key: K) => number,
): Record<string, number> {
  return Object.fromEntries([...map].map(([key, value]) => [key, compute(value, key)]));
}

function addTo<K>(totals: Map<K, number>, key: K, amount: number): void {
  totals.set(key, (totals.get(key) ?? 0) + amount);
}
