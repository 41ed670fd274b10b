import { foldedName, foldersAbove, isWithin, parentUri } from '../../../engine/model/uris';
import { isOriginUri } from '../../../engine/selection/origin';
import { pickedUris, picksOf } from '../../../engine/selection/picks';
import { isCovered, remove, type Selection, setTicked } from '../../../engine/selection/selection';
import { IGNORES_CASE } from '../../../node/sources/files/ignoreRules';
import { pickedSets } from '../../../node/sources/savedSet';
import type { UntickedFile } from '../../../node/sources/source';
import type { LeafRow } from './leaves';
import type { TreeNode } from './treeModel';

/** The URIs whose rules change when these rows are ticked, pinned or made map only. */
export function ruleUris(nodes: readonly TreeNode[], selection: Selection): string[] {
  return nodes.flatMap((node) => {
    if (node.kind !== 'folder') return node.uri;
    const members = node.leaves.map(({ uri }) => uri);
    // A set's files do not inherit from the set's URI, so their own rules are replaced one by one.
    if (node.roots && node.sets.length === 0) return [node.uri, ...members.filter((uri) => selection[uri])];
    // A folder in a set may also hold files that are not members.
    return node.sets.length > 0 ? members : node.uri;
  });
}

/** An unticked set excludes all its files, so ticking one of them ticks the set and unticks the others. */
export function withTicks(
  selection: Selection,
  nodes: readonly TreeNode[],
  ticked: boolean,
  unticked: readonly UntickedFile[],
): Selection {
  const untickedSets = new Set(
    nodes.flatMap(({ sets: [set] = [] }) =>
      ticked && set && selection[set]?.state === 'unticked' ? set : [],
    ),
  );
  const members = unticked.filter(({ sets }) => untickedSets.has(sets?.[0] ?? '')).map(({ uri }) => uri);
  const withSetsTicked =
    untickedSets.size > 0
      ? setTicked(setTicked(selection, members, false), [...untickedSets], true)
      : selection;
  return setTicked(withSetsTicked, ruleUris(nodes, withSetsTicked), ticked);
}

/** A folder within a set is only a part of that folder, so it takes no cap. */
export function canCap(node: TreeNode): boolean {
  if (node.kind === 'folder')
    return node.totals.ticked > 0 && (node.roots !== undefined || node.sets.length === 0);
  return node.kind === 'file';
}

/** Where a row's cap is, or would go. A compact row such as "a/b/c" may have it on any of its folders. */
export function capUri(node: TreeNode, selection: Selection): string {
  const top = node.kind === 'folder' ? node.topUri : node.uri;
  for (let at: string | undefined = node.uri; at !== undefined && isWithin(at, top); at = parentUri(at)) {
    if (selection[at]?.cap !== undefined) return at;
  }
  return node.uri;
}

/** Removes rows. A file of a saved set leaves only this selection, never the set. */
export function withoutRows(selection: Selection, nodes: readonly TreeNode[]): Selection {
  const own = nodes.filter((node) => !node.sets?.length);
  const members = nodes
    .filter((node) => node.sets?.length)
    .flatMap((node): readonly LeafRow[] => (node.kind === 'folder' ? node.leaves : [node]))
    .map(({ uri }) => [uri, { state: 'removed' }] as const);
  const uris = own.map((node) => (node.kind === 'folder' ? node.topUri : node.uri));
  return withoutUris({ ...selection, ...Object.fromEntries(members) }, uris);
}

/** Removing the last set also drops the rules for its files, or they would apply to the next set added. */
export function withoutUris(selection: Selection, uris: readonly string[]): Selection {
  const rest = remove(selection, [...uris, ...otherSpellings(selection, uris)]);
  if (!hasSet(selection) || hasSet(rest)) return rest;
  const folders = foldersAbove(pickedUris(rest).filter((uri) => !isOriginUri(uri)));
  return Object.fromEntries(
    Object.entries(rest).filter(([uri]) => folders.has(uri) || isCovered(uri, picksOf(rest))),
  );
}

/** A row has the name on disk, while its file may have been added from a tab that spells it otherwise. */
function otherSpellings(selection: Selection, uris: readonly string[]): string[] {
  if (!IGNORES_CASE) return [];
  const folded = (uri: string): string => foldedName(decodeURIComponent(uri));
  const [exact, alike] = [new Set(uris), new Set(uris.map(folded))];
  return pickedUris(selection).filter(
    (pick) => !isOriginUri(pick) && !isCovered(pick, exact) && isCovered(folded(pick), alike),
  );
}

function hasSet(selection: Selection): boolean {
  return pickedSets(selection).length > 0;
}
