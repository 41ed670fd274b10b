import { plural } from '../model/numbers';
import { safeName } from '../render/layout';
import type { TextItem } from '../text/item';
import type { Folder } from './folderTree';

export function fileLine({ path }: TextItem, depth: number, symbols = ''): string {
  const name = safeName(path.slice(path.lastIndexOf('/') + 1));
  return line(symbols === '' ? name : `${name}: ${symbols}`, depth);
}

export function folderLine({ name }: Folder, depth: number): string {
  return line(`${safeName(name)}/`, depth);
}

export function foldedLine({ name, fileCount }: Folder, depth: number): string {
  return line(`${safeName(name)}/ (${plural(fileCount, 'file')})`, depth);
}

/** For the files of a folder that have no line, or lie in a subfolder that has none. */
export function moreLine(files: number, depth: number): string {
  return files > 0 ? line(`(+${plural(files, 'file')})`, depth) : '';
}

function line(text: string, depth: number): string {
  return `${'  '.repeat(depth)}${text}\n`;
}
