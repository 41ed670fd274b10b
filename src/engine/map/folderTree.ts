import { copyInto } from '../model/listCache';
import { folderPrefix, isDirectlyIn } from '../model/uris';
import type { Item } from '../text/item';

/** The least that a tree needs of a file. */
export type NamedFile = Pick<Item, 'path'> & Partial<Pick<Item, 'document'>>;

export interface Folder<File = Item> {
  /** Several segments where folders hold nothing but the next one. */
  readonly name: string;
  readonly files: readonly File[];
  readonly folders: readonly Folder<File>[];
  /** At any depth. */
  readonly fileCount: number;
}

interface MutableFolder<File> {
  readonly files: File[];
  readonly folders: Map<string, MutableFolder<File>>;
}

const MAX_PATCHED_FILES = 100;

/** Sorted by code unit, not by locale, so that the order is the same on every machine. */
export function folderTree<File extends NamedFile = Item>(items: readonly File[]): Folder<File> {
  const root: MutableFolder<File> = { files: [], folders: new Map() };
  let [current, prefix] = [root, ''];
  for (const item of items) {
    const { path } = item;
    // Most files follow one of the same folder.
    if (!isDirectlyIn(path, prefix)) {
      prefix = folderPrefix(path);
      current = prefix.split('/').slice(0, -1).reduce(childOf, root);
    }
    current.files.push(item);
  }
  return toFolder('', root);
}

/** Builds the tree of a list by patching the last list's tree, where only a few files have new texts. */
export class FolderTreeCache {
  private readonly items: Item[] = [];
  private tree: Folder = folderTree([]);

  treeOf(items: readonly Item[]): Folder {
    this.tree = this.patched(items) ?? folderTree(items);
    copyInto(this.items, items);
    return this.tree;
  }

  private patched(items: readonly Item[]): Folder | undefined {
    if (items.length !== this.items.length) return undefined;
    let { tree } = this;
    let replaced = 0;
    for (let at = 0; at < items.length; at++) {
      const [before, after] = [this.items[at], items[at]];
      if (!before || !after || before === after) continue;
      const isSameFile = before.path === after.path && before.document.uri === after.document.uri;
      if (!isSameFile || ++replaced > MAX_PATCHED_FILES) return undefined;
      tree = withReplaced(tree, after.path, before, after);
    }
    return tree;
  }
}

/** The order of the pack: a folder's files, then its folders. */
export function filesInOrder(tree: Folder): Item[] {
  const all = new Array<Item>(tree.fileCount);
  let at = 0;
  const visit = ({ files, folders }: Folder): void => {
    for (const file of files) all[at++] = file;
    folders.forEach(visit);
  };
  visit(tree);
  return all;
}

/** `path` leads from `folder` to the file. */
function withReplaced(folder: Folder, path: string, before: Item, after: Item): Folder {
  if (!path.includes('/'))
    return { ...folder, files: folder.files.map((file) => (file === before ? after : file)) };
  const folders = folder.folders.map((child) =>
    path.startsWith(`${child.name}/`)
      ? withReplaced(child, path.slice(child.name.length + 1), before, after)
      : child,
  );
  return { ...folder, folders };
}

function childOf<File>(current: MutableFolder<File>, name: string): MutableFolder<File> {
  const child: MutableFolder<File> = current.folders.get(name) ?? { files: [], folders: new Map() };
  current.folders.set(name, child);
  return child;
}

function toFolder<File extends NamedFile>(name: string, current: MutableFolder<File>): Folder<File> {
  const files = current.files.sort(
    (a, b) => compare(a.path, b.path) || compare(a.document?.uri ?? '', b.document?.uri ?? ''),
  );
  const folders = [...current.folders]
    .sort(([a], [b]) => compare(a, b))
    .map(([childName, child]) => joinOnlyChild(toFolder(childName, child)));
  return {
    name,
    files,
    folders,
    fileCount: folders.reduce((count, folder) => count + folder.fileCount, files.length),
  };
}

function joinOnlyChild<File>(folder: Folder<File>): Folder<File> {
  const [child, ...others] = folder.folders;
  if (!child || others.length > 0 || folder.files.length > 0) return folder;
  return { ...child, name: `${folder.name}/${child.name}` };
}

function compare(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}
