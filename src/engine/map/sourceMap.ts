import { plural } from '../model/numbers';
import { isProgramSource, type Item } from '../text/item';
import type { FileMap } from './fileMap';
import type { Folder } from './folderTree';
import { fileLine, foldedLine, moreLine, renderFolder } from './mapText';
import { label } from './symbolList';
import type { MapInput } from './unfold';

/** A file's line in the map, or a name on that line. */
export interface MapEntry {
  readonly file: Item;
  readonly symbol?: { readonly name: string; readonly line: number };
}

/** Of the map: the most for naming the folders of source, and for the files that are not among the entries. */
const FOLDERS_SHARE = 0.12;
const OTHER_FILES_SHARE = 0.1;
const MAX_CONSECUTIVE_MISSES = 20;
const HIDDEN = /(?:^|\/)\.[^./]/;

/** A map of about `limit` tokens that spends them on `entries`, best first, and folds nearly all else. */
export function sourceMap(
  { tree, counter, priority }: MapInput,
  entries: readonly MapEntry[],
  limit: number,
): FileMap {
  const visible = new Set<Item | Folder>([tree]);
  let left = limit - counter.count(moreLine(tree.fileCount, 0));
  const show = (lines: readonly (Item | Folder)[], extra = 0, reserved = 0): boolean => {
    let tokens = extra;
    for (const [depth, entry] of lines.entries()) {
      if (visible.has(entry)) continue;
      // A folder's count pays for the line that counts what stays hidden in it.
      tokens += counter.count('path' in entry ? fileLine(entry, depth) : foldedLine(entry, depth));
    }
    if (tokens > left - reserved) return false;
    left -= tokens;
    for (const entry of lines) visible.add(entry);
    return true;
  };

  const reserved = left * (1 - FOLDERS_SHARE);
  for (const folders of mainFolders(tree)) if (!show(folders, 0, reserved)) break;

  const symbols = new Map<Item, Map<string, number>>();
  let misses = 0;
  for (const { file, symbol } of entries) {
    const names = symbols.get(file) ?? new Map<string, number>();
    if (symbol && names.has(symbol.name)) continue;
    const lines = visible.has(file) ? [] : [...foldersAbove(tree, file.path), file];
    if (show(lines, symbol ? counter.count(`, ${label(symbol.name)}`) : 0)) {
      if (symbol) symbols.set(file, names.set(symbol.name, symbol.line));
      misses = 0;
    } else if (++misses > MAX_CONSECUTIVE_MISSES) break;
  }

  const unspent = Math.max(0, left - limit * OTHER_FILES_SHARE);
  for (const file of priority.sorted()) {
    if (visible.has(file) || file.role === 'test' || HIDDEN.test(file.path)) continue;
    if (!show([...foldersAbove(tree, file.path), file], 0, unspent)) break;
  }

  const lists = new Map([...symbols].map(([file, names]) => [file, inFileOrder(names)]));
  return { text: renderFolder(tree, visible, lists) || `(${plural(tree.fileCount, 'file')})\n`, visible };
}

/** The top folders, and then level by level those with source, each after the folders above it. */
function* mainFolders(tree: Folder): Generator<Folder[]> {
  let level = tree.folders.filter(({ name }) => !HIDDEN.test(name)).map((folder) => [folder]);
  while (level.length > 0) {
    yield* level.sort((a, b) => (b.at(-1)?.fileCount ?? 0) - (a.at(-1)?.fileCount ?? 0));
    level = level.flatMap((above) =>
      (above.at(-1)?.folders ?? []).filter(hasSource).map((folder) => [...above, folder]),
    );
  }
}

function hasSource({ files, folders }: Folder): boolean {
  return files.some(isProgramSource) || folders.some(hasSource);
}

function foldersAbove(folder: Folder, path: string): Folder[] {
  const child = folder.folders.find(({ name }) => path[name.length] === '/' && path.startsWith(name));
  return child ? [child, ...foldersAbove(child, path.slice(child.name.length + 1))] : [];
}

function inFileOrder(lineByName: ReadonlyMap<string, number>): string {
  return [...lineByName]
    .sort(([, a], [, b]) => a - b)
    .map(([name]) => label(name))
    .join(', ');
}
