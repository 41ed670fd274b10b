import { setImmediate } from 'node:timers/promises';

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
