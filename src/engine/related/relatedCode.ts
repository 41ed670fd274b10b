import { plural } from '../model/numbers';
import { joinRanges, type LineRange, type Span } from '../model/ranges';
import { mentionsIn, mentionsOf } from '../rank/mentions';
import { taskLines } from '../rank/taskLines';
import { isPastFile } from '../selection/origin';
import { surroundingsOf } from '../text/definitions';
import type { Item } from '../text/item';
import { moduleName } from '../text/names';
import type { Section } from '../text/sections/section';
import { changedRegions } from './changedRegions';
import { definitionsUsedIn, type Reference, type Region, usesOf } from './references';

const RELATIONS = ['definitions', 'callers', 'tests'] as const;

export interface RelatedFile {
  readonly uri: string;
  readonly path: string;
  /** Absent if it is all of the file. */
  readonly lines?: readonly LineRange[];
  readonly relation: (typeof RELATIONS)[number];
}

export interface RelatedCode {
  readonly files: readonly RelatedFile[];
  /** How many less likely files were passed over, beyond `MAX_FILES` of each relation. */
  readonly more: number;
}

const MAX_FILES = 10;
const MAX_PLACES_PER_FILE = { definitions: 8, callers: 3, tests: 4 };

/** The code of the `workspace` that the `selected` code uses or is used by, and that is not selected yet. */
export function relatedCode(selected: readonly Item[], workspace: readonly Item[]): RelatedCode {
  const byUri = new Map(workspace.map((file) => [file.document.uri, file]));
  // A file of a past commit is no part of the workspace, but its names lead there.
  const past = selected.filter(({ document }) => isPastFile(document.uri));
  for (const file of past) byUri.set(file.document.uri, file);
  const chosen = selected.flatMap(({ document, kind, lines = [[1, document.lineCount]] }): Region[] => {
    const file = kind ? undefined : byUri.get(document.uri);
    return file ? lines.map(([first, last]) => ({ file, start: first - 1, end: last })) : [];
  });
  // Of a file that a diff or a trace points into, only those places count.
  const places = [
    ...changedRegions(
      selected.filter(({ kind }) => kind === 'diff'),
      [...workspace, ...past],
    ),
    ...citedRegions(selected, workspace),
  ];
  const pointedAt = new Set(places.map(({ file }) => file));
  const others = chosen.filter(({ file }) => !pointedAt.has(file));
  const around = places.map(({ file, ...span }) => ({
    file,
    ...surroundingsOf(span, file.document),
    name: '',
    certainty: 1,
  }));
  const pastPaths = new Set(past.map(({ path }) => path.slice(path.indexOf('/') + 1)));
  const sought = [...workspace.filter(({ path }) => !pastPaths.has(path)), ...past];
  const uses = usesOf([...places, ...others], sought);
  const found = {
    definitions: [...around, ...definitionsUsedIn([...around, ...others], sought)],
    callers: uses.filter(({ file }) => file.role !== 'test'),
    tests: testsOf(uses, [...places, ...others]),
  };

  const isSelected = ({ file, start, end }: Region): boolean =>
    chosen.some((region) => region.file === file && region.start <= start && end <= region.end);
  const added = new Map<Item, { relation: RelatedFile['relation']; spans: Span[] }>();
  const passedOver = new Set<Item>();
  for (const relation of RELATIONS) {
    for (const [place, [file, references]] of byFile(
      found[relation].filter((one) => !isSelected(one)),
    ).entries()) {
      const { spans = [], ...earlier } = added.get(file) ?? { relation };
      if (place < MAX_FILES)
        added.set(file, {
          ...earlier,
          spans: [...spans, ...references.slice(0, MAX_PLACES_PER_FILE[relation])],
        });
      else passedOver.add(file);
    }
  }
  return {
    files: Array.from(added, ([{ document, path }, { relation, spans }]) => {
      const withHeaders = spans.flatMap((span) => [span, ...headersAround(span, document.sections)]);
      const lines = joinRanges(withHeaders.map(({ start, end }) => [start + 1, end]));
      const isWhole = lines[0]?.[0] === 1 && lines[0][1] >= document.lineCount;
      return { uri: document.uri, path, relation, lines: isWhole ? undefined : lines };
    }),
    more: [...passedOver].filter((file) => !added.has(file)).length,
  };
}

function citedRegions(selected: readonly Item[], workspace: readonly Item[]): Region[] {
  const logs = selected.filter(({ kind }) => kind === 'output' || kind === 'problems');
  const cited = logs
    .flatMap(({ document }) => mentionsIn(taskLines(document.text)))
    .filter(({ line, isInstalled }) => line !== undefined && !isInstalled);
  return workspace.flatMap((file) =>
    mentionsOf(file.path, cited).flatMap(({ line = 0 }) =>
      line < file.document.lineCount ? { file, start: line, end: line + 1 } : [],
    ),
  );
}

/** A test that is named after a file counts most. */
function testsOf(uses: readonly Reference[], regions: readonly Region[]): Reference[] {
  const subjectOf = ({ file }: Region): string =>
    moduleName(file.path)
      .toLowerCase()
      .replace(/^test_|_?(?:tests?|spec)$/, '');
  const subjects = new Set(regions.map(subjectOf));
  return uses
    .filter(({ file }) => file.role === 'test')
    .map((use) => (subjects.has(subjectOf(use)) ? { ...use, certainty: use.certainty + 1 } : use));
}

/** The files with the surest and the most names first, each with its distinct places. */
function byFile(references: readonly Reference[]): [Item, Reference[]][] {
  const groups = new Map<Item, Reference[]>();
  for (const reference of references) {
    const group = groups.get(reference.file) ?? [];
    if (!group.some(({ start }) => start === reference.start)) group.push(reference);
    groups.set(reference.file, group);
  }
  const worthOf = (group: readonly Reference[]): number =>
    (group[0]?.certainty ?? 0) * (2 + Math.log(new Set(group.map(({ name }) => name)).size));
  return [...groups].sort(([, a], [, b]) => worthOf(b) - worthOf(a));
}

/** So that a method comes with the line of its class. */
function headersAround(span: Span, sections: readonly Section[]): Span[] {
  const outer = sections.find(
    ({ start, end }) => start <= span.start && span.end <= end && end - start > span.end - span.start,
  );
  return outer?.header ? [outer.header, ...headersAround(span, outer.children)] : [];
}

/** "definitions in a.ts, b.ts; tests in a.test.ts". */
export function describeRelated({ files, more }: RelatedCode, list: (paths: string[]) => string): string {
  const parts = RELATIONS.flatMap((relation) => {
    const paths = files.filter((file) => file.relation === relation).map(({ path }) => path);
    return paths.length > 0 ? `${relation} in ${list(paths)}` : [];
  });
  return parts.join('; ') + (more > 0 ? `. Passed over ${plural(more, 'less likely file')}` : '');
}
