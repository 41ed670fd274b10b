import { append, joinLists } from '../../../engine/model/multimap';
import { OVERRULED_BY_PICKING } from '../../../engine/model/reportSummary';
import { baseName, childUri, parentUri, startsWith } from '../../../engine/model/uris';
import { isOriginPick, isOriginUri } from '../../../engine/selection/origin';
import { picksOf } from '../../../engine/selection/picks';
import { isCovered } from '../../../engine/selection/selection';
import { documentFormatOf } from '../../../node/documents/extract/formats';
import { sourceOf } from '../../../node/sources/registry';
import { SAVED_SET } from '../../../node/sources/savedSet';
import type { Root, SourceRow } from '../../../node/sources/source';
import { type Fit, requestedTokens } from '../../services/liveFit/fit';
import type { SortOrder } from '../../services/state/storedState';
import {
  type FolderTotals,
  forEachInBatches,
  type Leaf,
  leafOf,
  type LeafRow,
  leafRowsOf,
  PickedRows,
  totalsOfLeaves,
  withEmptyPicks,
} from './leaves';

export interface Folder {
  readonly kind: 'folder';
  readonly uri: string;
  /** Where a compact row such as "a/b/c" starts; `uri` is where it ends. */
  readonly topUri: string;
  readonly name: string;
  /** All leaves below, at any depth. They are sorted into subfolders only when the folder is expanded. */
  readonly leaves: readonly LeafRow[];
  readonly totals: FolderTotals;
  /** The saved sets that the row is shown within, outermost first. */
  readonly sets: readonly string[];
  /** Only on a saved set's own row: the workspace's folders, by which its members are arranged. */
  readonly roots?: readonly Root[];
}

export type TreeNode = Leaf | Folder;

/** The editor redraws all expanded rows after each count, which for thousands takes seconds. */
const MOST_PICKS_TO_EXPAND = 300;

const collator = new Intl.Collator(undefined, { numeric: true });

export async function topNodes(
  fit: Fit,
  order: SortOrder,
  pickedRows = new PickedRows(),
): Promise<TreeNode[]> {
  const picks = picksOf(fit.request.selection);
  const leaves = await withEmptyPicks(await leafRowsOf(fit), fit, picks, pickedRows);
  return arrange(leaves, { roots: fit.request.workspace.roots, picks, sets: [], order });
}

export async function childNodes(
  folder: Pick<Folder, 'uri' | 'leaves' | 'sets' | 'roots'>,
  order: SortOrder,
): Promise<TreeNode[]> {
  const { uri, leaves, roots, sets } = folder;
  if (roots) return arrange(leaves, { roots, picks: new Set(), sets: [...sets, uri], order });
  const nodes: TreeNode[] = [];
  await forEachInBatches(
    [...(await groupByChild(folder))],
    ([child, within]) => nodes.push(nodeAt(child, within, sets)),
    ([, within]) => within.length,
  );
  return sorted(nodes, order);
}

/** A folder can have a row of its own and one in each set. */
export function idOf({ uri, sets = [] }: TreeNode): string {
  return [...sets, uri].join(' ');
}

export function nameOf(node: TreeNode): string {
  return node.kind === 'folder' ? node.name : baseName(node.uri);
}

export function isFolder(node: TreeNode): boolean {
  return node.kind === 'folder' || node.kind === 'empty' || (node.kind === 'skipped' && node.folder === true);
}

export function canIncludeAnyway(node: TreeNode): boolean {
  if (node.kind !== 'skipped') return false;
  return node.reason === 'binary' ? !!documentFormatOf(node.uri) : OVERRULED_BY_PICKING.has(node.reason);
}

/** Folders are expanded down to the picks, to show what was just added. A diff or a set starts collapsed. */
export function startsOpen(folder: Folder, picks: ReadonlySet<string>): boolean {
  if (folder.roots || folder.sets.length > 0 || picks.size > MOST_PICKS_TO_EXPAND) return false;
  if (isOriginUri(folder.uri)) return !isOriginPick(folder.uri);
  const parent = parentUri(folder.topUri);
  return parent === undefined || !isCovered(parent, picks);
}

interface Level extends Pick<Folder, 'sets'> {
  readonly roots: readonly Root[];
  readonly picks: ReadonlySet<string>;
  readonly order: SortOrder;
}

/**
 * The rows at the top, or in a set. Picks that are not files come first, since a long tree would bury them. As
 * in the Explorer, a lone workspace folder has no row of its own. Files outside the workspace come last.
 */
async function arrange(all: readonly LeafRow[], { roots, picks, sets, order }: Level): Promise<TreeNode[]> {
  const setOf = (leaf: LeafRow): string | undefined => leaf.sets?.[sets.length];
  const prefixes = roots.map(({ uri }) => ({ uri, prefix: childUri(uri, '') }));
  function rootOf(leaf: LeafRow): string | undefined {
    for (const { uri, prefix } of prefixes) if (startsWith(leaf.uri, prefix) || leaf.uri === uri) return uri;
    return undefined;
  }
  const groups = await groupBy(all, (leaf) => setOf(leaf) ?? rootOf(leaf) ?? outermostPick(leaf.uri, picks));
  const inside = await Promise.all(
    roots.map(async ({ uri, name }): Promise<readonly TreeNode[]> => {
      const leaves = groups.get(uri);
      groups.delete(uri);
      if (!leaves) return [];
      if (leaves.every((leaf) => leaf.uri === uri)) return leaves.map(leafOf);
      if (roots.length === 1) return childNodes({ uri, leaves: leavesBelow(uri, leaves), sets }, order);
      return [{ ...folderOf(uri, leaves, sets), name }];
    }),
  );
  const others = [...groups].map(([uri, leaves]) =>
    leaves.some((leaf) => setOf(leaf) === uri)
      ? { ...folderOf(uri, leaves, sets), roots }
      : nodeAt(uri, leaves, sets),
  );
  const rest = sorted(others, order);
  return [
    ...rest.filter(({ uri }) => isOriginUri(uri)),
    ...inside.flat(),
    ...rest.filter(({ uri }) => !isOriginUri(uri)),
  ];
}

/** The leaf at `uri`, or else the folder there, merged with any chain of only subfolders. */
function nodeAt(uri: string, leaves: readonly LeafRow[], sets: Folder['sets']): TreeNode {
  const [first] = leaves;
  if (first && leaves.every((leaf) => leaf.uri === uri)) return leafOf(first);
  let folder = folderOf(uri, leaves, sets);
  if (isOriginPick(uri)) return folder;
  for (let only = onlySubfolder(folder); only !== undefined; only = onlySubfolder(folder)) {
    folder = { ...folder, uri: only, name: `${folder.name}/${baseName(only)}` };
  }
  return folder;
}

function folderOf(uri: string, within: readonly LeafRow[], sets: Folder['sets']): Folder {
  const leaves = leavesBelow(uri, within);
  return {
    kind: 'folder',
    uri,
    topUri: uri,
    name: baseName(uri),
    leaves,
    totals: totalsOfLeaves(leaves),
    sets,
  };
}

/** A skipped folder can hold a file that was picked by name; it then shows as an ordinary folder. */
function leavesBelow(uri: string, leaves: readonly LeafRow[]): readonly LeafRow[] {
  return leaves.some((leaf) => leaf.uri === uri) ? leaves.filter((leaf) => leaf.uri !== uri) : leaves;
}

function onlySubfolder({ uri, leaves }: Folder): string | undefined {
  const child = leaves[0] && childToward(uri, leaves[0].uri);
  if (child === undefined) return undefined;
  const prefix = `${child}/`;
  return leaves.every((leaf) => startsWith(leaf.uri, prefix)) ? child : undefined;
}

function groupByChild(folder: Pick<Folder, 'uri' | 'leaves'>): Promise<Map<string, readonly LeafRow[]>> {
  let child = '';
  return groupBy(folder.leaves, ({ uri }) => {
    // Neighbours mostly share a child, so its string is reused: one for each of 50,000 leaves would be much
    // garbage.
    if (uri[child.length] !== '/' || !startsWith(uri, child)) child = childToward(folder.uri, uri);
    return child;
  });
}

/** The child of `folder` that is, or holds, `uri`. */
function childToward(folder: string, uri: string): string {
  const end = uri.indexOf('/', folder.length + 1);
  return end < 0 ? uri : uri.slice(0, end);
}

function outermostPick(uri: string, picks: ReadonlySet<string>): string {
  let outermost = uri;
  for (let at = parentUri(uri); at !== undefined; at = parentUri(at)) {
    if (picks.has(at) || isOriginPick(at)) outermost = at;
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
  if (node.kind === 'pending') return node.tokens ?? 0;
  return node.kind === 'file' ? requestedTokens(node) : 0;
}

async function groupBy(
  leaves: readonly LeafRow[],
  keyOf: (leaf: LeafRow) => string,
): Promise<Map<string, readonly LeafRow[]>> {
  const runs = new Map<string, (readonly LeafRow[])[]>();
  let [key, start] = ['', 0];
  const endRun = (end: number): void => {
    if (end > start) append(runs, key, end - start === leaves.length ? leaves : leaves.slice(start, end));
    start = end;
  };
  await forEachInBatches(leaves, (leaf, at) => {
    const own = keyOf(leaf);
    if (own === key) return;
    endRun(at);
    key = own;
  });
  endRun(leaves.length);
  return new Map(Array.from(runs, ([own, lists]) => [own, joinLists(lists)]));
}

/** How the row of a pick that is no file or folder looks. Undefined for any other row. */
export function sourceRow(node: TreeNode, { request }: Fit): SourceRow | undefined {
  if (node.kind === 'folder' && node.roots) return SAVED_SET.row;
  const origin = request.selection[node.uri]?.origin;
  if (origin) return sourceOf(origin)?.row;
  if (!isOriginPick(node.uri)) return undefined;
  // What a saved set brings is not in the stored selection, so its source is unknown here.
  const isGroup = node.kind === 'folder';
  return {
    icon: isGroup ? 'diff' : 'output',
    tooltip: 'Comes with the saved set.',
    whenEmpty: 'empty',
    isGroup,
  };
}
