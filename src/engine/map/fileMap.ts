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
  readonly parent?: Folder;
  /** Of the lines inside it. */
  readonly depth: number;
}

/** An indented tree of the files within about `limit` tokens. At the least it is one line with their number. */
export function fileMap(root: Folder, limit: number, counter: Counter): FileMap {
  const unfolded = unfoldWithin(root, limit, counter);
  const text = unfolded.folders.has(root) ? render(root, 0, unfolded) : countLine(root.fileCount, 0);
  return { text, named: unfolded.files };
}

/** Unfolds the folders that matter most first, then names single files with what is left. */
function unfoldWithin(root: Folder, limit: number, counter: Counter): Unfolded {
  const unfolded: Unfolded = { folders: new Set(), files: new Set() };
  let left = limit - counter.count(countLine(root.fileCount, 0));
  const cost = (line: string): number => (limit === Infinity ? 0 : counter.count(line));
  const swap = (oldLine: string, lineCount: number, newLines: () => string[]): boolean => {
    // No line has fewer than two tokens, which rules out a huge folder without counting it.
    if (lineCount * 2 > left + cost(oldLine)) return false;
    const extra = sum(newLines().map(cost)) - cost(oldLine);
    if (extra > left) return false;
    left -= extra;
    return true;
  };

  const places = placesBelow({ folder: root, depth: 0 }).sort(
    (a, b) => a.folder.precedence - b.folder.precedence || a.depth - b.depth,
  );
  for (const { folder, parent, depth } of places) {
    if (parent && !unfolded.folders.has(parent)) continue;
    const { files, folders } = folder;
    const oldLine = parent ? foldedLine(folder, depth - 1) : countLine(root.fileCount, 0);
    const outline = (): string[] => [
      parent ? folderLine(folder, depth - 1) : '',
      ...folders.map((child) => foldedLine(child, depth)),
    ];
    const withFiles = (): string[] => [...outline(), ...files.map((file) => fileLine(file, depth))];
    if (swap(oldLine, folders.length + files.length, withFiles)) {
      for (const file of files) unfolded.files.add(file);
    } else if (!swap(oldLine, folders.length, () => [...outline(), moreLine(files.length, depth)])) {
      continue;
    }
    unfolded.folders.add(folder);
  }

  for (const { folder, depth } of places) {
    if (!unfolded.folders.has(folder)) continue;
    for (const file of folder.files) {
      if (unfolded.files.has(file)) continue;
      if (!swap('', 1, () => [fileLine(file, depth)])) break;
      unfolded.files.add(file);
    }
  }
  return unfolded;
}

function placesBelow(place: Place): Place[] {
  const { folder: parent, depth } = place;
  return [place, ...parent.folders.flatMap((folder) => placesBelow({ folder, parent, depth: depth + 1 }))];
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
