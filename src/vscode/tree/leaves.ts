import type { FileReport, SkippedFile } from '../../engine/pack/report';
import { isOriginUri } from '../../engine/selection/origin';
import { baseName, parentUri } from '../../engine/selection/uris';
import type { UntickedFile } from '../../node/request';
import type { Fit } from '../liveFit';
import { wantedTokens } from './amounts';

/** One row of the report, or a pick that gave none. */
export type Leaf = Pick<FileReport, 'sets'> &
  (
    | ({ readonly kind: 'file' } & FileReport)
    | ({ readonly kind: 'unticked' } & UntickedFile)
    | ({ readonly kind: 'skipped' } & SkippedFile)
    | { readonly kind: 'empty'; readonly uri: string }
  );

export interface FolderTotals {
  /** Without what lines and caps leave out. */
  readonly tokens: number;
  readonly keptTokens: number;
  readonly ticked: number;
  readonly unticked: number;
  /** Files that are not whole for want of room. */
  readonly cut: number;
  readonly asAsked: number;
  readonly mapOnly: number;
  readonly pinned: number;
}

export function leavesOf({ report, unticked, request }: Fit, picks: ReadonlySet<string>): Leaf[] {
  const leaves = [
    ...report.files.map((file): Leaf => ({ kind: 'file', ...file })),
    ...unticked.map((file): Leaf => ({ kind: 'unticked', ...file })),
    ...report.skipped.map((file): Leaf => ({ kind: 'skipped', ...file })),
  ];
  const filled = new Set<string>();
  for (const { uri, sets = [] } of leaves) {
    for (let at: string | undefined = uri; at !== undefined && !filled.has(at); at = parentUri(at))
      filled.add(at);
    for (const set of sets) filled.add(set);
  }
  const empty = [...picks]
    .filter((uri) => !filled.has(uri))
    .map((uri): Leaf =>
      // An unticked diff or set may not have been read, and needs its checkbox all the same.
      isOriginUri(uri) && request.selection[uri]?.state === 'unticked'
        ? { kind: 'unticked', uri, path: baseName(uri) }
        : { kind: 'empty', uri },
    );
  return [...leaves, ...empty];
}

export function totalsOf(leaves: readonly Leaf[]): FolderTotals {
  const totals = {
    tokens: 0,
    keptTokens: 0,
    ticked: 0,
    unticked: 0,
    cut: 0,
    asAsked: 0,
    mapOnly: 0,
    pinned: 0,
  };
  for (const leaf of leaves) {
    if (leaf.kind === 'unticked') totals.unticked++;
    if (leaf.kind !== 'file') continue;
    totals.ticked++;
    totals.tokens += wantedTokens(leaf);
    totals.keptTokens += leaf.keptTokens;
    if (leaf.mapOnly) totals.mapOnly++;
    else if (leaf.asAsked) totals.asAsked++;
    else if (leaf.status !== 'whole') totals.cut++;
    if (leaf.pinned) totals.pinned++;
  }
  return totals;
}
