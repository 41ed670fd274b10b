// A report crosses to the extension host as its changes since an overview, whole or partial, that both sides hold.
import { setImmediate } from 'node:timers/promises';
import { joinLists } from '../../../engine/model/multimap';
import type { Overview } from '../packer';
import { packRow, unpackRow } from './shortRows';

/** An answer with a report. */
type Reported = Pick<Overview, 'report'> & Partial<Pick<Overview, 'unticked' | 'pending'>>;

export interface Sent {
  readonly id: number;
  /** The answer with its lists emptied. */
  readonly rest: Reported;
  readonly files: Patch;
  readonly skipped: Patch;
  readonly unticked?: Patch;
  readonly pending?: Patch;
}

/** The worker's side. */
export class ReportSender {
  private overviews = new Map<number | undefined, Reported | undefined>();
  private nextId = 0;

  /** Frees the overviews that it holds. */
  forget(): void {
    this.overviews.clear();
  }

  /** `since` is the id of the overview that the receiver holds. If that is forgotten, all rows are sent. */
  send(answer: Reported, since: number | undefined, isOverview: boolean): Sent {
    const id = this.nextId++;
    const earlier = this.overviews.get(since);
    // `since` stays too, as the receiver may have stopped listening for this answer.
    if (isOverview) this.overviews = new Map([[since, earlier]]).set(id, answer);
    const { report, unticked, pending, ...rest } = answer;
    return {
      id,
      rest: { ...rest, report: { ...report, files: [], skipped: [] } },
      files: patchFrom(earlier?.report.files ?? [], report.files),
      skipped: patchFrom(earlier?.report.skipped ?? [], report.skipped),
      unticked: unticked && patchFrom(earlier?.unticked ?? [], unticked),
      pending: pending && patchFrom(earlier?.pending ?? [], pending),
    };
  }
}

/** The extension host's side. A row that has not changed stays the same object. */
export class ReportReceiver {
  private held?: { readonly id: number; readonly overview: Reported };

  forget(): void {
    this.held = undefined;
  }

  async receive(ask: (since: number | undefined) => Promise<Sent>, isOverview: boolean): Promise<Reported> {
    const { id: since, overview: earlier } = this.held ?? {};
    const { id, rest, ...patches } = await ask(since);
    const files = await patched(earlier?.report.files ?? [], patches.files);
    const skipped = await patched(earlier?.report.skipped ?? [], patches.skipped);
    const answer = {
      ...rest,
      report: { ...rest.report, files, skipped },
      ...(patches.unticked && { unticked: await patched(earlier?.unticked ?? [], patches.unticked) }),
      ...(patches.pending && { pending: await patched(earlier?.pending ?? [], patches.pending) }),
    };
    if (isOverview) this.held = { id, overview: answer };
    return answer;
  }
}

/** A list, as ranges of an earlier one and JSON arrays of new rows. */
export type Patch = readonly (readonly [start: number, end: number] | string)[];

/** Cloning 50,000 rows holds the receiving thread for over 100 ms. As JSON, they are read between pauses. */
const ROWS_PER_SLICE = 1_000;

/** Rows are the same when they are the same object. */
export function patchFrom<Row>(earlier: readonly Row[], rows: readonly Row[]): Patch {
  const places = new Map<Row, number>();
  // After an edit nearly every row is where it was, and needs no entry.
  earlier.forEach((row, place) => rows[place] === row || places.set(row, place));
  const placeOf = (at: number): number | undefined =>
    rows[at] === earlier[at] ? at : places.get(rows[at] as Row);
  const patch: Patch[number][] = [];
  for (let at = 0; at < rows.length;) {
    const first = at;
    const start = placeOf(at++);
    if (start === undefined) {
      while (at < rows.length && at - first < ROWS_PER_SLICE && placeOf(at) === undefined) at++;
      patch.push(JSON.stringify(rows.slice(first, at).map(packRow)));
    } else {
      while (at < rows.length && rows[at] === earlier[start + at - first]) at++;
      patch.push([start, start + at - first]);
    }
  }
  return patch;
}

/** `earlier` itself, if nothing has changed. */
export async function patched<Row>(earlier: readonly Row[], patch: Patch): Promise<readonly Row[]> {
  const parts: (readonly Row[])[] = [];
  for (const piece of patch) {
    if (typeof piece !== 'string')
      parts.push(piece[1] - piece[0] === earlier.length ? earlier : earlier.slice(...piece));
    else {
      parts.push((JSON.parse(piece) as unknown[]).map(unpackRow) as Row[]);
      await setImmediate();
    }
  }
  return parts.length + earlier.length === 0 ? earlier : joinLists(parts);
}
