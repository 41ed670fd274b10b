import type { Item } from '../text/item';
import { type DefinitionSummary, definitionSummaries } from '../text/definitions';
import { bucketOf, moduleName, NAME_BUCKETS, namesUsedIn } from '../text/names';

export interface CentralFile {
  readonly file: Item;
  /** From 0 to 1, which is the most central file's. */
  readonly centrality: number;
  readonly definitions: readonly DefinitionSummary[];
}

export interface CodeRanking {
  /** The most central first. */
  readonly files: readonly CentralFile[];
  /** About how many other files use a definition. */
  usersOf(definition: DefinitionSummary): number;
  isInReadme(definition: DefinitionSummary): boolean;
}

/** Bounds the time for a huge selection, of which a pack can name only a small part anyway. */
const MAX_SCANNED_CHARACTERS = 6_000_000;
const MAX_SCANNED_FILES = 5_000;
/** A longer file is seldom written by hand, and gains nothing more by its length. */
const LONG_FILE_CHARACTERS = 60_000;
const MAX_FILE_CHARACTERS = 1_000_000;

/**
 * Ranks source files by the names that they share. A central file is used by many others and uses many itself,
 * which sets it apart from a file of helpers, and has much code.
 */
export function rankCode(sources: readonly Item[], readme: Item | undefined): CodeRanking {
  const scanned = filesToScan(sources).map((file) => ({
    file,
    definitions: definitionSummaries(file.document),
    used: namesUsedIn(file.document),
  }));
  const mentions = new Uint16Array(NAME_BUCKETS);
  const definers = new Uint16Array(NAME_BUCKETS);
  const isImportable = new Uint8Array(NAME_BUCKETS);
  for (const { definitions, used } of scanned) {
    for (const bucket of used) mentions[bucket] = (mentions[bucket] ?? 0) + 1;
    for (const { bucket, isMember, isDistinctive } of definitions) {
      definers[bucket] = (definers[bucket] ?? 0) + 1;
      if (!isMember && isDistinctive) isImportable[bucket] = 1;
    }
  }
  const inReadme = new Set(readme && namesUsedIn(readme.document));
  const usersOf = ({ bucket }: DefinitionSummary): number =>
    Math.max(0, (mentions[bucket] ?? 0) - 1) / (definers[bucket] || 1);
  const isInReadme = ({ bucket, isPublic }: DefinitionSummary): boolean => isPublic && inReadme.has(bucket);

  const scored = scanned.map(({ file, definitions, used }) => {
    const importers = mentions[bucketOf(moduleName(file.path))] ?? 0;
    let [mostUsers, allUsers, ownNames, lines, advertised] = [0, 0, 0, 0, 0];
    for (const definition of definitions) {
      const { isMember, isDistinctive, kind, ownLines, bucket } = definition;
      lines += kind === 'value' ? 1 : ownLines;
      if (isMember) continue;
      // A plain word such as `parse` counts only as far as files also name the module.
      const users = isDistinctive ? usersOf(definition) : Math.min(usersOf(definition), importers) / 2;
      mostUsers = Math.max(mostUsers, users);
      allUsers += users;
      if (isDistinctive) ownNames++;
      if (isDistinctive && isInReadme(definition)) advertised += 1 / (definers[bucket] || 1);
    }
    let imported = -ownNames;
    for (const bucket of used) imported += isImportable[bucket] ?? 0;
    const score =
      (1 + Math.sqrt(mostUsers * allUsers)) ** 0.5 *
      (2 + Math.max(0, imported)) ** 0.35 *
      Math.min(lines, 1_500) ** 0.45 *
      (1 + Math.min(1, advertised) * 0.7) *
      0.85 ** file.depth;
    return { file, definitions, score };
  });
  scored.sort((a, b) => b.score - a.score);
  const best = scored[0]?.score || 1;
  const files = scored.map(({ file, definitions, score }) => ({
    file,
    definitions,
    centrality: score / best,
  }));
  return { files, usersOf, isInReadme };
}

/** All of them, or the long and shallow ones. */
function filesToScan(sources: readonly Item[]): Item[] {
  const lengths = sources.map(({ document }) => document.length);
  const promises = new Float64Array(sources.length);
  sources.forEach(({ depth }, at) => {
    const length = lengths[at] ?? 0;
    promises[at] =
      length > MAX_FILE_CHARACTERS ? -1 : Math.min(length, LONG_FILE_CHARACTERS) / (depth * depth);
  });
  // Sorting plain numbers is cheap, and spares sorting the files that cannot be among the first.
  const least = Math.max(0, promises.toSorted().at(-MAX_SCANNED_FILES) ?? 0);
  const order: number[] = [];
  promises.forEach((promise, at) => promise >= least && order.push(at));
  order.sort((a, b) => (promises[b] ?? 0) - (promises[a] ?? 0));
  let left = MAX_SCANNED_CHARACTERS;
  return order.filter((at) => (left -= lengths[at] ?? 0) >= 0).flatMap((at) => sources[at] ?? []);
}

/** How much a reader gains from a definition's name in the map. Long ones hold the logic, and change most. */
export function nameWeight(
  ranking: CodeRanking,
  { centrality }: CentralFile,
  definition: DefinitionSummary,
): number {
  const { kind, ownLines, isPublic } = definition;
  return (
    centrality ** 0.5 *
    (ownLines + 1) ** 0.7 *
    (1 + ranking.usersOf(definition)) ** 0.1 *
    (kind === 'type' ? 2 : kind === 'value' ? 0.3 : 1) *
    (isPublic ? 1.2 : 1)
  );
}

/** How much a reader gains from its signature, compared with the others of its file. */
export function signatureWeight(ranking: CodeRanking, definition: DefinitionSummary): number {
  const { kind, section, isPublic, isDistinctive, isMember, name } = definition;
  const lines = section.end - (section.header ?? section).start;
  const users = ranking.usersOf(definition) * (isDistinctive || isMember ? 1 : 0.5);
  return (
    Math.sqrt((1 + Math.min(users, 30)) * (2 + lines)) *
    (kind === 'type' ? 2 : kind === 'value' ? 0.3 : 1) *
    (isPublic || name === 'main' ? 1 : 0.3) *
    (definition.isInInterface ? 2 : 1) *
    (ranking.isInReadme(definition) ? 2 : 1)
  );
}
