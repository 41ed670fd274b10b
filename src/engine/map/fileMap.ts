import { inPrecedence, type Tiers } from '../allocate/precedence';
import type { TextItem } from '../input/item';
import { plural, sum } from '../numbers';
import { safeName } from '../pack/layout';
import type { Counter } from '../tokens/counter';
import type { Folder } from './folderTree';

export interface FileMap {
  readonly text: string;
  /** The files that it names; the others are folded into counts. */
  readonly named: ReadonlySet<TextItem>;
}

interface Unfolded {
  readonly folders: Set<Folder>;
  readonly files: Set<TextItem>;
}

interface Place {
  readonly folder: Folder;
  readonly parent?: Place;
  /** Of the lines inside it. */
  readonly depth: number;
}

export interface MapInput {
  readonly tree: Folder;
  readonly tiers: Tiers;
  readonly counter: Counter;
}

const LONGEST_COUNT_TOKENS = 8;

/** An indented tree of the files within about `limit` tokens. At the least it is one line with their number. */
export function fileMap(input: MapInput, limit: number): FileMap {
  const { tree } = input;
  const unfolded = unfoldWithin(input, limit);
  const text = unfolded.folders.has(tree) ? render(tree, 0, unfolded) : countLine(tree.fileCount, 0);
  return { text, named: unfolded.files };
}

/** Lists the top folder and those whose files matter most, opening those above them, then names single files. */
function unfoldWithin({ tree, tiers, counter }: MapInput, limit: number): Unfolded {
  const unfolded: Unfolded = { folders: new Set(), files: new Set() };
  const cost = (line: string): number => (limit === Infinity ? 0 : counter.count(line));
  let left = limit - cost(countLine(tree.fileCount, 0));
  const swap = (oldLine: string, lineCount: number, newLines: () => string[]): boolean => {
    // No line has fewer than two tokens, which rules out a huge folder without counting it.
    if (lineCount * 2 > left + LONGEST_COUNT_TOKENS) return false;
    const extra = sum(newLines().map(cost)) - cost(oldLine);
    if (extra > left) return false;
    left -= extra;
    return true;
  };

  const refused = new Set<Folder>();
  const open = ({ folder, parent, depth }: Place): boolean => {
    if (unfolded.folders.has(folder)) return true;
    if (refused.has(folder) || (parent && !open(parent))) return false;
    const oldLine = parent ? foldedLine(folder, depth - 1) : countLine(tree.fileCount, 0);
    const opened = swap(oldLine, folder.folders.length + 1, () => [
      parent ? folderLine(folder, depth - 1) : '',
      moreLine(folder.files.length, depth),
      ...folder.folders.map((child) => foldedLine(child, depth)),
    ]);
    (opened ? unfolded.folders : refused).add(folder);
    return opened;
  };
  const name = (files: readonly TextItem[], oldLine: string, depth: number): boolean => {
    const named = swap(oldLine, files.length, () => files.map((file) => fileLine(file, depth)));
    if (named) for (const file of files) unfolded.files.add(file);
    return named;
  };

  const tierOf = ({ folder, parent }: Place): number =>
    parent ? Math.round(sum(folder.files.map(tiers)) / folder.files.length) : -Infinity;
  const places = placesBelow({ folder: tree, depth: 0 })
    .filter(({ folder }) => folder.files.length > 0)
    .map((place) => ({ place, tier: tierOf(place) }))
    .sort((a, b) => a.tier - b.tier || a.place.depth - b.place.depth)
    .map(({ place }) => place);
  const unlisted = places.filter(
    (place) =>
      open(place) && !name(place.folder.files, moreLine(place.folder.files.length, place.depth), place.depth),
  );
  for (const { folder, depth } of unlisted) {
    for (const file of inPrecedence(folder.files, tiers)) if (!name([file], '', depth)) break;
  }
  return unfolded;
}

function placesBelow(parent: Place): Place[] {
  const depth = parent.depth + 1;
  return [parent, ...parent.folder.folders.flatMap((folder) => placesBelow({ folder, parent, depth }))];
}

function render(folder: Folder, depth: number, unfolded: Unfolded): string {
  const named = folder.files.filter((file) => unfolded.files.has(file));
  const children = folder.folders.map((child) => {
    const inside = unfolded.folders.has(child) ? render(child, depth + 1, unfolded) : '';
    const showsOnlyItsCount = inside === '' || inside === moreLine(child.fileCount, depth + 1);
    return showsOnlyItsCount ? foldedLine(child, depth) : folderLine(child, depth) + inside;
  });
  return [
    ...named.map((file) => fileLine(file, depth)),
    moreLine(folder.files.length - named.length, depth),
    ...children,
  ].join('');
}

function fileLine({ path }: TextItem, depth: number): string {
  return line(safeName(path.slice(path.lastIndexOf('/') + 1)), depth);
}

function folderLine({ name }: Folder, depth: number): string {
  return line(`${safeName(name)}/`, depth);
}

function foldedLine({ name, fileCount }: Folder, depth: number): string {
  return line(`${safeName(name)}/ (${plural(fileCount, 'file')})`, depth);
}

function moreLine(files: number, depth: number): string {
  return files > 0 ? line(`(+${plural(files, 'file')})`, depth) : '';
}

function countLine(files: number, depth: number): string {
  return line(`(${plural(files, 'file')})`, depth);
}

function line(text: string, depth: number): string {
  return `${'  '.repeat(depth)}${text}\n`;
}
