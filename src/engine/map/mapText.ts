import { plural, sum } from '../model/numbers';
import { safeName } from '../render/layout';
import type { Item } from '../text/item';
import type { Folder, NamedFile } from './folderTree';

/** The files and folders that have a line of their own in the map. The others are folded into counts. */
export type VisibleEntries<File = Item> = ReadonlySet<File | Folder<File>>;

/** The map's lines inside `folder`, each file with its list of `symbols`; '' if nothing in it is visible. */
export function renderFolder<File extends NamedFile>(
  folder: Folder<File>,
  visible: VisibleEntries<File>,
  symbols: ReadonlyMap<File, string>,
  depth = 0,
): string {
  const files = folder.files.filter((file) => visible.has(file));
  const folders = folder.folders.filter((child) => visible.has(child));
  if (files.length + folders.length === 0) return '';
  const hidden = folder.fileCount - files.length - sum(folders.map((child) => child.fileCount));
  return [
    ...files.map((file) => fileLine(file, depth, symbols.get(file))),
    ...folders.map((child) => {
      const inside = renderFolder(child, visible, symbols, depth + 1);
      return inside === '' ? foldedLine(child, depth) : folderLine(child, depth) + inside;
    }),
    moreLine(hidden, depth),
  ].join('');
}

export function fileLine({ path }: NamedFile, depth: number, symbols = ''): string {
  const name = safeName(path.slice(path.lastIndexOf('/') + 1));
  return indentedLine(symbols === '' ? name : `${name}: ${symbols}`, depth);
}

function folderLine({ name }: Folder<unknown>, depth: number): string {
  return indentedLine(`${safeName(name)}/`, depth);
}

export function foldedLine({ name, fileCount }: Folder<unknown>, depth: number): string {
  return indentedLine(`${safeName(name)}/ (${plural(fileCount, 'file')})`, depth);
}

/** For the files of a folder that have no line, or lie in a subfolder that has none. */
export function moreLine(files: number, depth: number): string {
  return files > 0 ? indentedLine(`(+${plural(files, 'file')})`, depth) : '';
}

function indentedLine(text: string, depth: number): string {
  return `${'  '.repeat(depth)}${text}\n`;
}
