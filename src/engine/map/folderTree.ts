import type { Item } from '../text/item';

export interface Folder {
  /** Several segments where folders hold nothing but the next one. */
  readonly name: string;
  readonly files: readonly Item[];
  readonly folders: readonly Folder[];
  /** At any depth. */
  readonly fileCount: number;
}

interface Draft {
  readonly files: Item[];
  readonly folders: Map<string, Draft>;
}

const MOST_REPLACED = 100;

/** Sorted by code unit, not by locale, so that the order is the same on every machine. */
export function folderTree(items: readonly Item[]): Folder {
  const root: Draft = { files: [], folders: new Map() };
  let [draft, prefix] = [root, ''];
  for (const item of items) {
    const { path } = item;
    // Most files follow one of the same folder.
    if (!path.startsWith(prefix) || path.includes('/', prefix.length)) {
      prefix = path.slice(0, path.lastIndexOf('/') + 1);
      draft = prefix.split('/').slice(0, -1).reduce(childOf, root);
    }
    draft.files.push(item);
  }
  return finish('', root);
}

/** Builds the tree of a list by patching the last list's tree, where only a few files have new texts. */
export class FolderTreeCache {
  private items: readonly Item[] = [];
  private tree = folderTree([]);

  treeOf(items: readonly Item[]): Folder {
    this.tree = this.patched(items) ?? folderTree(items);
    this.items = items.slice();
    return this.tree;
  }

  private patched(items: readonly Item[]): Folder | undefined {
    if (items.length !== this.items.length) return undefined;
    let { tree } = this;
    let replaced = 0;
    for (let at = 0; at < items.length; at++) {
      const [before, now] = [this.items[at], items[at]];
      if (!before || !now || before === now) continue;
      const isSameFile = before.path === now.path && before.document.uri === now.document.uri;
      if (!isSameFile || ++replaced > MOST_REPLACED) return undefined;
      tree = withReplaced(tree, now.path, before, now);
    }
    return tree;
  }
}

/** The order of the pack: a folder's files, then its folders. */
export function filesInOrder(tree: Folder): Item[] {
  const all: Item[] = [];
  const visit = ({ files, folders }: Folder): void => {
    for (const file of files) all.push(file);
    folders.forEach(visit);
  };
  visit(tree);
  return all;
}

/** `path` leads from `folder` to the file. */
function withReplaced(folder: Folder, path: string, before: Item, now: Item): Folder {
  if (!path.includes('/'))
    return { ...folder, files: folder.files.map((file) => (file === before ? now : file)) };
  const folders = folder.folders.map((child) =>
    path.startsWith(`${child.name}/`)
      ? withReplaced(child, path.slice(child.name.length + 1), before, now)
      : child,
  );
  return { ...folder, folders };
}

function childOf(draft: Draft, name: string): Draft {
  const child: Draft = draft.folders.get(name) ?? { files: [], folders: new Map() };
  draft.folders.set(name, child);
  return child;
}

function finish(name: string, draft: Draft): Folder {
  const files = draft.files.sort(
    (a, b) => compare(a.path, b.path) || compare(a.document.uri, b.document.uri),
  );
  const folders = [...draft.folders]
    .sort(([a], [b]) => compare(a, b))
    .map(([childName, child]) => joinOnlyChild(finish(childName, child)));
  return {
    name,
    files,
    folders,
    fileCount: folders.reduce((count, folder) => count + folder.fileCount, files.length),
  };
}

function joinOnlyChild(folder: Folder): Folder {
  const [child, ...others] = folder.folders;
  if (!child || others.length > 0 || folder.files.length > 0) return folder;
  return { ...child, name: `${folder.name}/${child.name}` };
}

function compare(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}
