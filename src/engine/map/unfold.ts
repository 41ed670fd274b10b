import { type FilePriority, SOURCE_TIER } from '../allocate/filePriority';
import type { Span } from '../model/ranges';
import type { Counter } from '../model/tokenizer';
import { folderPrefix } from '../model/uris';
import type { Item } from '../text/item';
import type { Folder } from './folderTree';
import { fileLine, foldedLine, moreLine, type VisibleEntries } from './mapText';

export interface MapInput {
  readonly tree: Folder;
  readonly priority: FilePriority;
  readonly counter: Counter;
  /** What the task needs, by file, the best file first. */
  readonly relevantSpans: ReadonlyMap<Item, readonly Span[]>;
  /** How much to say of a file, room permitting: its main symbols, or all of them with their lines. */
  readonly detailFor: (file: Item) => 'none' | 'main' | 'outline';
}

interface FolderNode {
  readonly folder: Folder;
  readonly parent?: FolderNode;
  /** Of the lines inside it. */
  readonly depth: number;
}

type Entry = Folder | Item;

/**
 * Chooses the files and folders that get a line within about `limit` tokens: the task's files and the top
 * folder's, then those of the folders whose files matter most, and last single ones with what is left.
 */
export function unfold({ tree, priority, counter, relevantSpans }: MapInput, limit: number): VisibleEntries {
  const visible = new Set<Entry>([tree]);
  let left = limit - counter.count(moreLine(tree.fileCount, 0));
  if (left <= 0) return visible;

  /** All of them or none. */
  const show = (entries: readonly Entry[], { depth }: FolderNode, maxTokens = left): boolean => {
    const hidden = entries.filter((entry) => !visible.has(entry));
    // No line has fewer than two tokens, which rules out a huge folder without counting it.
    if (hidden.length * 2 > maxTokens) return false;
    let tokens = 0;
    for (const entry of hidden) {
      tokens += counter.count('path' in entry ? fileLine(entry, depth) : foldedLine(entry, depth));
      if (tokens > maxTokens) return false;
    }
    left -= tokens;
    for (const entry of hidden) visible.add(entry);
    return true;
  };

  // A folder's count pays for the line that counts what stays hidden in it.
  const opened = new Set<FolderNode>();
  const open = (node: FolderNode): boolean => {
    const { folder, parent } = node;
    if (opened.has(node)) return true;
    if (parent && !(open(parent) && show([folder], parent))) return false;
    opened.add(node);
    return true;
  };

  const top: FolderNode = { folder: tree, depth: 0 };
  const nodes = nodesBelow(top).filter(({ folder }) => folder.files.length > 0);
  const nodeOf = new Map<Item, FolderNode | undefined>();
  if (relevantSpans.size > 0) {
    const byFolder = new Map(nodes.map((node) => [folderOf(node.folder.files[0]), node]));
    for (const file of relevantSpans.keys()) nodeOf.set(file, byFolder.get(folderOf(file)));
  }
  for (const files of [
    relevantSpans.keys(),
    priority.sorted(tree.files).filter((file) => priority.tierOf(file) <= SOURCE_TIER),
  ]) {
    const reserved = left / 2;
    for (const file of files) {
      const node = nodeOf.get(file) ?? top;
      if (left <= reserved || !(open(node) && show([file], node))) break;
    }
  }

  const byPriority = nodes
    .map((node) => ({
      node,
      tier: Math.round(priority.meanTier(node.folder.files)),
    }))
    .sort((a, b) => a.tier - b.tier || a.node.depth - b.node.depth);
  const withSubfolders = new Set<FolderNode>();
  const showSubfolders = (node: FolderNode | undefined): void => {
    if (!node || withSubfolders.has(node)) return;
    withSubfolders.add(node);
    showSubfolders(node.parent);
    if (open(node)) show(node.folder.folders, node, left / 2);
  };
  for (const { node } of byPriority) {
    if (left < 2) break;
    showSubfolders(node);
    if (open(node)) show(node.folder.files, node);
  }

  for (const node of opened) {
    if (left < 2) break;
    const { folders, files } = node.folder;
    for (const entry of [...folders, ...priority.sorted(files)]) if (!show([entry], node)) break;
  }
  return visible;
}

function folderOf(file: Item | undefined): string | undefined {
  return file && folderPrefix(file.path);
}

function nodesBelow(parent: FolderNode, nodes: FolderNode[] = []): FolderNode[] {
  nodes.push(parent);
  for (const folder of parent.folder.folders) nodesBelow({ folder, parent, depth: parent.depth + 1 }, nodes);
  return nodes;
}
