// A report crosses to the extension host as its changes since an overview that both sides hold.
import { setImmediate } from 'node:timers/promises';
import type { Overview } from '../packer';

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
      pending: pending && patchFrom([], pending),
    };
  }
}

/** The extension host's side. A row that has not changed stays the same object. */
export class ReportReceiver {
  private held?: { readonly id: number; readonly overview: Reported };

  async receive(ask: (since: number | undefined) => Promise<Sent>, isOverview: boolean): Promise<Reported> {
    const { id: since, overview: earlier } = this.held ?? {};
    const { id, rest, ...patches } = await ask(since);
    const files = await patched(earlier?.report.files ?? [], patches.files);
    const skipped = await patched(earlier?.report.skipped ?? [], patches.skipped);
    const answer = {
      ...rest,
      report: { ...rest.report, files, skipped },
      ...(patches.unticked && { unticked: await patched(earlier?.unticked ?? [], patches.unticked) }),
      ...(patches.pending && { pending: await patched([], patches.pending) }),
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
      patch.push(JSON.stringify(rows.slice(first, at)));
    } else {
      while (at < rows.length && rows[at] === earlier[start + at - first]) at++;
      patch.push([start, start + at - first]);
    }
  }
  return patch;
}

/** `earlier` itself, if nothing has changed. */
export async function patched<Row>(earlier: readonly Row[], patch: Patch): Promise<readonly Row[]> {
  const rows: Row[] = [];
  for (const piece of patch) {
    if (typeof piece === 'string') {
      rows.push(...(JSON.parse(piece) as Row[]));
      await setImmediate();
    } else for (let at = piece[0]; at < piece[1]; at++) rows.push(earlier[at] as Row);
  }
  return rows.length === earlier.length && rows.every((row, at) => row === earlier[at]) ? earlier : rows;
}
