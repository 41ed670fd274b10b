import { setImmediate } from 'node:timers/promises';
import type { Checkpoint } from '../../../engine/model/checkpoint';
import { ListCache } from '../../../engine/model/listCache';
import { joinLists } from '../../../engine/model/multimap';
import type { FileReport, SkippedFile } from '../../../engine/model/report';
import { baseName, parentUri } from '../../../engine/model/uris';
import { isOriginUri } from '../../../engine/selection/origin';
import type { PendingFile } from '../../../node/packer/packer';
import type { UntickedFile } from '../../../node/sources/source';
import { type Fit, requestedTokens } from '../../services/liveFit/fit';

/** A row of the tree without children: a row of the report, or a pick that has none. */
export type Leaf = Pick<FileReport, 'sets'> &
  (
    | ({ readonly kind: 'file' } & FileReport)
    | ({ readonly kind: 'pending' } & PendingFile)
    | ({ readonly kind: 'unticked' } & UntickedFile)
    | ({ readonly kind: 'skipped' } & SkippedFile)
    | { readonly kind: 'empty'; readonly uri: string }
  );

/** A leaf before it is shown. The rows of ticked files are the report's own, since copying 50,000 takes 5 MB. */
export type LeafRow = FileReport | PendingFile | Leaf;

export interface FolderTotals {
  /** Without what the user's line ranges and caps leave out. */
  readonly tokens: number;
  readonly keptTokens: number;
  readonly ticked: number;
  readonly unticked: number;
  /** Files that the budget cut or left out. */
  readonly cut: number;
  /** Files that the user's line ranges or caps shortened. */
  readonly asAsked: number;
  readonly mapOnly: number;
  readonly pinned: number;
  /** Ticked files whose tokens are still to come. */
  readonly uncounted: number;
}

/** About as many as take a few milliseconds. */
const ROWS_PER_BATCH = 2_000;

export async function leafRowsOf({ report, unticked, pending = [] }: Fit): Promise<readonly LeafRow[]> {
  const others: Leaf[] = [];
  // `kind` comes first: after a spread, V8 gives each leaf its own hidden class, and the tree is 4 times slower.
  await forEachInBatches(unticked, (file) => others.push({ kind: 'unticked', ...file }));
  await forEachInBatches(report.skipped, (file) => others.push({ kind: 'skipped', ...file }));
  return joinLists<LeafRow>([report.files, pending, others].filter(({ length }) => length > 0));
}

export function leafOf(row: LeafRow): Leaf {
  if ('kind' in row) return row;
  return 'status' in row ? { kind: 'file', ...row } : { kind: 'pending', ...row };
}

/** Adds a leaf for each pick that has no row in the report. */
export async function withEmptyPicks(
  leaves: readonly LeafRow[],
  { request }: Fit,
  picks: ReadonlySet<string>,
  pickedRows: PickedRows,
): Promise<readonly LeafRow[]> {
  // A shortcut for when every file is picked by name, as after a glob: the search takes 50 ms for 50,000 picks.
  if (await pickedRows.match(leaves, picks)) return leaves;
  const empty = picksWithoutLeaves(picks, leaves).map((uri): Leaf =>
    // An unticked diff or set may not have been read, and needs its checkbox all the same.
    isOriginUri(uri) && request.selection[uri]?.state === 'unticked'
      ? { kind: 'unticked', uri, path: baseName(uri) }
      : { kind: 'empty', uri },
  );
  return empty.length > 0 ? leaves.concat(empty) : leaves;
}

function picksWithoutLeaves(picks: ReadonlySet<string>, leaves: readonly LeafRow[]): string[] {
  const remaining = new Set(picks);
  const folders = new Set<string>();
  for (const { uri, sets = [] } of leaves) {
    // When one folder is picked, this ends the loop after its first leaf.
    if (remaining.size === 0) break;
    for (const place of [uri, ...sets]) remaining.delete(place);
    for (let at = parentUri(uri); at !== undefined && !folders.has(at); at = parentUri(at)) {
      folders.add(at);
      remaining.delete(at);
    }
  }
  return [...remaining];
}

/** Keep one for a series of fits: a tick changes few rows, and looking up all of 50,000 again takes 40 ms. */
export class PickedRows {
  private last?: { readonly picks: ReadonlySet<string>; readonly isPicked: ListCache<LeafRow, boolean> };

  /** Whether each pick has a row of its own, and there are no others. */
  async match(leaves: readonly LeafRow[], picks: ReadonlySet<string>): Promise<boolean> {
    if (this.last?.picks !== picks)
      this.last = { picks, isPicked: new ListCache(({ uri }) => picks.has(uri)) };
    if (leaves.length !== picks.size) return false;
    let rows = 0;
    const pause: Checkpoint = () => (++rows % ROWS_PER_BATCH === 0 ? setImmediate() : undefined);
    return !(await this.last.isPicked.mapInSteps(leaves, pause)).includes(false);
  }
}

export function totalsOfLeaves(leaves: readonly LeafRow[]): FolderTotals {
  const totals = {
    tokens: 0,
    keptTokens: 0,
    ticked: 0,
    unticked: 0,
    cut: 0,
    asAsked: 0,
    mapOnly: 0,
    pinned: 0,
    uncounted: 0,
  };
  for (const leaf of leaves) {
    if ('status' in leaf) {
      totals.ticked++;
      totals.tokens += requestedTokens(leaf);
      totals.keptTokens += leaf.keptTokens;
      if (leaf.mapOnly) totals.mapOnly++;
      else if (leaf.asAsked) totals.asAsked++;
      else if (leaf.status !== 'whole') totals.cut++;
      if (leaf.pinned) totals.pinned++;
    } else if (!('kind' in leaf) || leaf.kind === 'pending') {
      totals.ticked++;
      totals.tokens += leaf.tokens ?? 0;
      if (leaf.tokens === undefined) totals.uncounted++;
    } else if (leaf.kind === 'unticked') totals.unticked++;
  }
  return totals;
}

/** Visits each item, and yields to the event loop after each batch of rows. */
export async function forEachInBatches<T>(
  items: readonly T[],
  visit: (item: T, at: number) => void,
  rowsIn: (item: T) => number = () => 1,
): Promise<void> {
  let rows = 0;
  for (let at = 0; at < items.length; at++) {
    const item = items[at] as T;
    visit(item, at);
    if ((rows += rowsIn(item)) < ROWS_PER_BATCH) continue;
    rows = 0;
    await setImmediate();
  }
}
