import type { FileReport, SkippedFile } from '../../engine/pack/report';
import { OVERRULED_BY_PICKING } from '../../engine/pack/summary';
import { isCovered, pickedUris } from '../../engine/selection/selection';
import { baseName, isWithin, parentUri } from '../../engine/selection/uris';
import type { UntickedFile } from '../../node/request';
import type { Fit } from '../liveFit';
import type { SortOrder } from '../state/storedState';

/** One row of the report, or a pick that gave none. */
export type Leaf =
  | ({ readonly kind: 'file' } & FileReport)
  | ({ readonly kind: 'unticked' } & UntickedFile)
  | ({ readonly kind: 'skipped' } & SkippedFile)
  | { readonly kind: 'empty'; readonly uri: string };

export interface Folder {
  readonly kind: 'folder';
  readonly uri: string;
  /** Where a compact row such as "a/b/c" starts; `uri` is where it ends. */
  readonly topUri: string;
  readonly name: string;
  /** All that lies below, at any depth. It is sorted into subfolders only when the folder is opened. */
  readonly leaves: readonly Leaf[];
  readonly totals: FolderTotals;
}

export interface FolderTotals {
  readonly tokens: number;
  readonly keptTokens: number;
  readonly ticked: number;
  readonly unticked: number;
  /** Files that are not whole for want of room. */
  readonly cut: number;
  readonly mapOnly: number;
  readonly pinned: number;
}

export type TreeNode = Leaf | Folder;

const collator = new Intl.Collator(undefined, { numeric: true });

/** As in the Explorer, a lone workspace folder has no row of its own. What lies outside comes last. */
export function topNodes(fit: Fit, order: SortOrder): TreeNode[] {
  const { roots } = fit.request.workspace;
  const picks = new Set(pickedUris(fit.request.selection));
  const groups = groupBy(
    leavesOf(fit, picks),
    ({ uri }) => roots.find((root) => isWithin(uri, root.uri))?.uri ?? outermostPick(uri, picks),
  );
  const inside = roots.flatMap(({ uri, name }) => {
    const leaves = groups.get(uri);
    groups.delete(uri);
    if (!leaves) return [];
    if (leaves.every((leaf) => leaf.uri === uri)) return leaves;
    const root = { ...folderOf(uri, leaves), name };
    return roots.length === 1 ? childNodes(root, order) : [root];
  });
  const outside = [...groups].map(([uri, leaves]) => nodeAt(uri, leaves));
  return [...inside, ...sorted(outside, order)];
}

export function childNodes(folder: Folder, order: SortOrder): TreeNode[] {
  return sorted(
    [...byChild(folder)].map(([uri, leaves]) => nodeAt(uri, leaves)),
    order,
  );
}

export function nameOf(node: TreeNode): string {
  return node.kind === 'folder' ? node.name : baseName(node.uri);
}

export function isFolder(node: TreeNode): boolean {
  return node.kind === 'folder' || node.kind === 'empty' || (node.kind === 'skipped' && node.folder === true);
}

export function canIncludeAnyway(node: TreeNode): boolean {
  return node.kind === 'skipped' && OVERRULED_BY_PICKING.has(node.reason);
}

/** Folders open as far as the picks, so that what was just added is in sight. */
export function startsOpen(folder: Folder, picks: ReadonlySet<string>): boolean {
  const parent = parentUri(folder.topUri);
  return parent === undefined || !isCovered(parent, picks);
}

function leavesOf({ report, unticked }: Fit, picks: ReadonlySet<string>): Leaf[] {
  const leaves = [
    ...report.files.map((file): Leaf => ({ kind: 'file', ...file })),
    ...unticked.map((file): Leaf => ({ kind: 'unticked', ...file })),
    ...report.skipped.map((file): Leaf => ({ kind: 'skipped', ...file })),
  ];
  const others = new Set(picks);
  for (const leaf of leaves) others.delete(leaf.uri);
  const empty = [...others].filter((pick) => !leaves.some((leaf) => isWithin(leaf.uri, pick)));
  return [...leaves, ...empty.map((uri): Leaf => ({ kind: 'empty', uri }))];
}

/** The leaf at `uri`, or else the folder there, merged with any chain of only subfolders. */
function nodeAt(uri: string, leaves: readonly Leaf[]): TreeNode {
  const [first] = leaves;
  if (first && leaves.every((leaf) => leaf.uri === uri)) return first;
  let folder = folderOf(uri, leaves);
  for (let only = onlySubfolder(folder); only !== undefined; only = onlySubfolder(folder)) {
    folder = { ...folder, uri: only, name: `${folder.name}/${baseName(only)}` };
  }
  return folder;
}

function folderOf(uri: string, within: readonly Leaf[]): Folder {
  // A skipped folder can hold a file that was picked by name; it then shows as an ordinary folder.
  const leaves = within.filter((leaf) => leaf.uri !== uri);
  const totals = { tokens: 0, keptTokens: 0, ticked: 0, unticked: 0, cut: 0, mapOnly: 0, pinned: 0 };
  for (const leaf of leaves) {
    if (leaf.kind === 'unticked') totals.unticked++;
    if (leaf.kind !== 'file') continue;
    totals.ticked++;
    totals.tokens += leaf.tokens;
    totals.keptTokens += leaf.keptTokens;
    if (leaf.mapOnly) totals.mapOnly++;
    else if (leaf.status !== 'whole') totals.cut++;
    if (leaf.pinned) totals.pinned++;
  }
  return { kind: 'folder', uri, topUri: uri, name: baseName(uri), leaves, totals };
}

function onlySubfolder({ uri, leaves }: Folder): string | undefined {
  const child = leaves[0] && childOnWay(uri, leaves[0].uri);
  if (child === undefined) return undefined;
  const prefix = `${child}/`;
  return leaves.every((leaf) => leaf.uri.startsWith(prefix)) ? child : undefined;
}

function byChild(folder: Folder): Map<string, Leaf[]> {
  return groupBy(folder.leaves, (leaf) => childOnWay(folder.uri, leaf.uri));
}

/** The child of `folder` that is, or holds, `uri`. */
function childOnWay(folder: string, uri: string): string {
  const end = uri.indexOf('/', folder.length + 1);
  return end < 0 ? uri : uri.slice(0, end);
}

function outermostPick(uri: string, picks: ReadonlySet<string>): string {
  let outermost = uri;
  for (let at = parentUri(uri); at !== undefined; at = parentUri(at)) {
    if (picks.has(at)) outermost = at;
  }
  return outermost;
}

function sorted(nodes: readonly TreeNode[], order: SortOrder): TreeNode[] {
  return nodes
    .map((node) => ({
      node,
      name: nameOf(node),
      rank: order === 'tokens' ? tokensOf(node) : Number(isFolder(node)),
    }))
    .sort((a, b) => b.rank - a.rank || collator.compare(a.name, b.name))
    .map(({ node }) => node);
}

function tokensOf(node: TreeNode): number {
  if (node.kind === 'folder') return node.totals.tokens;
  return node.kind === 'file' ? node.tokens : 0;
}

function groupBy(leaves: readonly Leaf[], keyOf: (leaf: Leaf) => string): Map<string, Leaf[]> {
  const groups = new Map<string, Leaf[]>();
  for (const leaf of leaves) {
    const key = keyOf(leaf);
    const group = groups.get(key);
    if (group) group.push(leaf);
    else groups.set(key, [leaf]);
  }
  return groups;
}
