// Which code uses which, by names alone: no language service is needed, and a common name proves little.
import { memoize } from '../model/memoize';
import { append } from '../model/multimap';
import { overlaps, type Span } from '../model/ranges';
import { folderPrefix } from '../model/uris';
import { definedNames, type Definition, definitionAround, definitionsOf } from '../text/definitions';
import type { Item } from '../text/item';
import { bucketOf, moduleName, namesUsedIn } from '../text/names';

/** Lines of one file. */
export interface Region extends Span {
  readonly file: Item;
}

export interface Reference extends Region {
  /** What is defined or used there. */
  readonly name: string;
  /** From 0 to 1: how sure it is that the use means this definition. */
  readonly certainty: number;
}

const NAME = /(\.|->|::)?\b([A-Za-z_$][\w$]{2,80})/g;
const NOT_CODE = /^[ \t]*(?:\/\/|\/?\*|# |(?:import|from|use|using|#include) ).*|"""[^]*?"""/gm;
/** A name with more definitions that are equally likely says nothing. */
const MAX_DEFINITIONS_OF_A_NAME = 3;
const MAX_WHOLE_DEFINITION_LINES = 120;
const LINES_AROUND_USE = 6;
const MAX_SOUGHT_NAMES = 300;

/** The definitions among `files` of the names that `regions` use. The surest come first. */
export function definitionsUsedIn(regions: readonly Region[], files: readonly Item[]): Reference[] {
  const uses = new Map<string, Use[]>();
  for (const { file, start, end } of regions) {
    for (const [, access, name = ''] of file.document
      .slice(start, end)
      .replace(NOT_CODE, '')
      .matchAll(NAME)) {
      const known = uses.get(name) ?? [];
      const isMember = access !== undefined;
      if (!known.some((use) => use.file === file && use.isMember === isMember))
        uses.set(name, [...known, { file, isMember }]);
    }
  }
  const users = new Set(regions.map(({ file }) => file));
  const candidates = new Map<string, { file: Item; definition: Definition }[]>();
  for (const file of files) {
    if (!isCode(file) || !(users.has(file) || definedNames(file.document).some((name) => uses.has(name))))
      continue;
    for (const definition of file.document.derived(definitionsOf)) {
      const name = bareName(definition);
      if (uses.has(name)) append(candidates, name, { file, definition });
    }
  }

  const certaintyOf = certaintyRule();
  const references = [...uses].flatMap(([name, places]) => {
    const all = candidates.get(name) ?? [];
    const isUnique = all.every(({ file }) => file === all[0]?.file);
    const found = all.map(({ file, definition }) => ({
      file,
      name,
      ...shownPart(definition),
      certainty: Math.max(...places.map((use) => certaintyOf(use, file, definition, isUnique))),
    }));
    const best = found.reduce((max, { certainty }) => Math.max(max, certainty), 0);
    const likely = found.filter(({ certainty }) => certainty === best);
    return best > 0 && new Set(likely.map(({ file }) => file)).size <= MAX_DEFINITIONS_OF_A_NAME
      ? likely.slice(-MAX_DEFINITIONS_OF_A_NAME)
      : [];
  });
  return references
    .filter((reference) => !isWithinAny(reference, regions))
    .sort((a, b) => b.certainty - a.certainty);
}

/** The code among `files` that uses what `regions` define or lie in. The surest come first. */
export function usesOf(regions: readonly Region[], files: readonly Item[]): Reference[] {
  const sought = new Map<string, { file: Item; definition: Definition }>();
  for (const { file, ...span } of regions.filter((region) => isCode(region.file))) {
    const enclosing = definitionAround(span, file.document.sections, Infinity);
    for (const definition of file.document.derived(definitionsOf)) {
      const { section } = definition;
      const isTouched = section === enclosing || overlaps([span], section.header ?? section);
      // A constructor or an operator is used by the name of its type.
      const name = /^(?:__\w+__|constructor|new)$/.test(definition.name) ? '' : bareName(definition);
      const used = name
        ? definition
        : file.document.derived(definitionsOf).find((other) => other.name === definition.owner);
      if (isTouched && used && bareName(used).length > 2 && sought.size < MAX_SOUGHT_NAMES)
        sought.set(bareName(used), { file, definition: used });
    }
  }
  if (sought.size === 0) return [];

  const code = files.filter(isCode);
  const definers = new Map<string, number>();
  for (const file of code)
    for (const name of definedNames(file.document))
      if (sought.has(name)) definers.set(name, (definers.get(name) ?? 0) + 1);
  const pattern = new RegExp(String.raw`(\.|->|::)?\b(${[...sought.keys()].join('|')})\b`, 'g');
  const certaintyOf = certaintyRule();
  const references = code.flatMap((file) => {
    const { document } = file;
    if (document.text.search(pattern) < 0) return [];
    const lines = document.text.replace(NOT_CODE, (text) => text.replace(/[^\n]+/g, '')).split('\n');
    return lines.flatMap((line, at) =>
      [...line.matchAll(pattern)].flatMap(([, access, name = '']) => {
        const target = sought.get(name);
        const certainty = target
          ? certaintyOf(
              { file, isMember: access !== undefined },
              target.file,
              target.definition,
              (definers.get(name) ?? 0) <= 1,
            )
          : 0;
        if (certainty === 0) return [];
        const around = definitionAround(
          { start: at, end: at + 1 },
          document.sections,
          MAX_WHOLE_DEFINITION_LINES,
        );
        if (around?.name === name) return [];
        const { start, end } = around ?? {
          start: Math.max(0, at - LINES_AROUND_USE),
          end: Math.min(document.lineCount, at + LINES_AROUND_USE + 1),
        };
        return { file, start, end, name, certainty };
      }),
    );
  });
  return references
    .filter((reference) => !isWithinAny(reference, regions))
    .sort((a, b) => b.certainty - a.certainty);
}

interface Use {
  readonly file: Item;
  /** It follows a dot or the like. */
  readonly isMember: boolean;
}

/** `isUnique` says that no other file defines the name. */
function certaintyRule(): (use: Use, file: Item, definition: Definition, isUnique: boolean) => number {
  const namesIn = memoize((file: Item) => new Set(namesUsedIn(file.document)));
  const folderOf = ({ path }: Item): string => folderPrefix(path);
  return (use, file, { isMember, isDistinctive, isPublic, owner, name }, isUnique) => {
    if (use.file === file) return isMember && !use.isMember && !isDistinctive ? 0 : 1;
    if (use.file.document.language.syntax?.comment.source !== file.document.language.syntax?.comment.source)
      return 0;
    if (isMember && !use.isMember) return 0;
    // pytest hands out the fixtures of each conftest.py above a test.
    if (/(?:^|\/)conftest\.py$/.test(file.path))
      return Number(!isMember && use.file.path.startsWith(folderOf(file)));
    const isBeside = folderOf(use.file) === folderOf(file);
    const has = (word: string): boolean => namesIn(use.file).has(bucketOf(word));
    const importsIt = has(moduleName(file.path));
    if (
      file.role === 'test' &&
      !(use.file.role === 'test' && (importsIt || (isBeside && isDistinctive && !name.startsWith('test'))))
    )
      return 0;
    if (isMember)
      return owner && has(owner)
        ? isDistinctive || isUnique
          ? 0.8
          : 0.5
        : isUnique && isDistinctive
          ? 0.6
          : 0;
    if (importsIt && (isPublic || isDistinctive)) return isDistinctive || !use.isMember ? 0.9 : 0.5;
    return isDistinctive && (isUnique || isBeside)
      ? 0.7
      : isUnique && isPublic && (isBeside || use.isMember)
        ? 0.3
        : 0;
  };
}

function isCode({ kind, role, document }: Item): boolean {
  return !kind && (role === 'source' || role === 'test') && document.language.role === 'source';
}

/** Without a qualifier, as in `M.parse` or `Parser::parse`. */
function bareName({ name }: Definition): string {
  return /\w*$/.exec(name.slice(-100))?.[0] ?? '';
}

/** Of a long type, what comes before its first method: the doc and the fields. */
function shownPart({ section, kind }: Definition): Span {
  const { start, end } = section;
  if (end - start <= MAX_WHOLE_DEFINITION_LINES) return { start, end };
  const firstMember =
    kind === 'type' ? section.children.find((child) => child.kind === 'definition') : undefined;
  const header = section.header ?? { start, end: start + 1 };
  return {
    start: header.start,
    end: Math.max(header.end, Math.min(firstMember?.start ?? end, header.start + MAX_WHOLE_DEFINITION_LINES)),
  };
}

function isWithinAny({ file, start, end }: Region, regions: readonly Region[]): boolean {
  return regions.some((region) => region.file === file && region.start <= start && end <= region.end);
}
