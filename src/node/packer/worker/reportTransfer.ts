// A report crosses to the extension host as its changes since an overview that both sides hold.
import { setImmediate } from 'node:timers/promises';
import type { Overview } from '../packer';

/** An answer with a report. */
type Reported = Pick<Overview, 'report'> & Partial<Pick<Overview, 'unticked' | 'pending'>>;

export interface Sent<T extends Reported> {
  readonly id: number;
  /** With its lists emptied. */
  readonly rest: T;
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
  send<T extends Reported>(answer: T, since: number | undefined): Sent<T> {
    const earlier = this.overviews.get(since);
    const { report, unticked, pending } = answer;
    return {
      id: this.nextId++,
      rest: {
        ...answer,
        report: { ...report, files: [], skipped: [] },
        ...(unticked && { unticked: [] }),
        ...(pending && { pending: [] }),
      },
      files: patchFrom(earlier?.report.files ?? [], report.files),
      skipped: patchFrom(earlier?.report.skipped ?? [], report.skipped),
      unticked: unticked && patchFrom(earlier?.unticked ?? [], unticked),
      pending: pending && patchFrom([], pending),
    };
  }

  /** Later answers may build on this one; or still on `since`, as the receiver may have stopped listening. */
  sendOverview(overview: Overview, since: number | undefined): Sent<Overview> {
    const sent = this.send(overview, since);
    this.overviews = new Map([
      [since, this.overviews.get(since)],
      [sent.id, overview],
    ]);
    return sent;
  }
}

type Ask<T extends Reported> = (since: number | undefined) => Promise<Sent<T>>;

/** The extension host's side. A row that has not changed stays the same object. */
export class ReportReceiver {
  private held?: { readonly id: number; readonly overview: Overview };

  async receive<T extends Reported>(ask: Ask<T>): Promise<T> {
    const { id, overview: earlier } = this.held ?? {};
    const { rest, ...patches } = await ask(id);
    const files = await patched(earlier?.report.files ?? [], patches.files);
    const skipped = await patched(earlier?.report.skipped ?? [], patches.skipped);
    return {
      ...rest,
      report: { ...rest.report, files, skipped },
      ...(patches.unticked && { unticked: await patched(earlier?.unticked ?? [], patches.unticked) }),
      ...(patches.pending && { pending: await patched([], patches.pending) }),
    };
  }

  async receiveOverview(ask: Ask<Overview>): Promise<Overview> {
    let id = 0;
    const overview = await this.receive(async (since) => {
      const sent = await ask(since);
      id = sent.id;
      return sent;
    });
    this.held = { id, overview };
    return overview;
  }
}

/** A list, told as stretches of an earlier one and as JSON arrays of new rows. */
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
