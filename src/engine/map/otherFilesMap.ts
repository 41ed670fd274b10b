import type { Counter } from '../model/tokenizer';
import type { Folder, NamedFile } from './folderTree';
import { fileLine, foldedLine, moreLine, renderFolder } from './mapText';

type Tree = Folder<NamedFile>;

interface FolderNode {
  readonly folder: Tree;
  /** Of the lines inside it. */
  readonly depth: number;
  /** It holds selected files too, at any depth. */
  readonly isNear: boolean;
  readonly children: readonly FolderNode[];
}

const HEADING = '\nNot selected, but also in the workspace:\n';
/** Each round shows at most so many subfolders, and so many files, of a folder, so that no large one takes all. */
const ROUNDS = [
  { most: 8, onlyNear: true },
  { most: 32, onlyNear: true },
  { most: 8, onlyNear: false },
  { most: 32, onlyNear: false },
  { most: Infinity, onlyNear: false },
];

/**
 * The names of the files that are not selected, within about `limit` tokens; '' if none fits. Folders open around
 * the selected files first, and then from the top down.
 */
export function otherFilesMap(tree: Tree, selected: Tree, counter: Counter, limit: number): string {
  const visible = new Set<NamedFile | Tree>();
  let left = limit - counter.count(HEADING + moreLine(tree.fileCount, 0));
  if (left <= 0) return '';
  const show = (entry: NamedFile | Tree, depth: number): boolean => {
    if (visible.has(entry)) return true;
    // A folder's count pays for the line that counts what stays hidden in it.
    const tokens = counter.count('path' in entry ? fileLine(entry, depth) : foldedLine(entry, depth));
    if (tokens > left) return false;
    left -= tokens;
    visible.add(entry);
    return true;
  };

  const top = nodeOf(tree, '', 0, new Set(folderPaths(selected, '')));
  const nodes = nodesBelow(top).sort((a, b) => Number(b.isNear) - Number(a.isNear) || a.depth - b.depth);
  for (const { most, onlyNear } of ROUNDS) {
    for (const node of nodes) {
      if (onlyNear && !node.isNear) break;
      if (node !== top && !visible.has(node.folder)) continue;
      const { folder, children, depth } = node;
      const files = folder.files.toSorted((a, b) => Number(isHidden(a.path)) - Number(isHidden(b.path)));
      for (const entry of [
        ...children.slice(0, most).map((child) => child.folder),
        ...files.slice(0, most),
      ]) {
        if (!show(entry, depth)) break;
      }
    }
  }
  const lines = renderFolder(tree, visible, new Map());
  return lines && HEADING + lines;
}

/** Its children are in the order in which they get a line: the near ones, then the largest, hidden ones last. */
function nodeOf(folder: Tree, path: string, depth: number, near: ReadonlySet<string>): FolderNode {
  const children = folder.folders
    .map((child) => nodeOf(child, `${path}${child.name}/`, depth + 1, near))
    .sort(
      (a, b) =>
        Number(b.isNear) - Number(a.isNear) ||
        Number(isHidden(a.folder.name)) - Number(isHidden(b.folder.name)) ||
        b.folder.fileCount - a.folder.fileCount,
    );
  return { folder, depth, children, isNear: depth === 0 || near.has(path) };
}

function nodesBelow(node: FolderNode): FolderNode[] {
  return [node, ...node.children.flatMap(nodesBelow)];
}

/** Each ends in a slash. */
function folderPaths({ folders }: Tree, path: string): string[] {
  return folders.flatMap((folder) => [
    ...folder.name.split('/').map((_, index, names) => `${path}${names.slice(0, index + 1).join('/')}/`),
    ...folderPaths(folder, `${path}${folder.name}/`),
  ]);
}

function isHidden(path: string): boolean {
  return /(^|\/)\./.test(path);
}
