import type { Pace } from '../pace';

/** A list, told as stretches of an earlier one and as JSON arrays of new rows. */
export type Patch = readonly (readonly [start: number, end: number] | string)[];

/** Cloning 50,000 rows holds the receiving thread for 150 ms or more. As JSON, they are read between pauses. */
const ROWS_PER_SLICE = 1_000;

/** Rows are the same when they are the same object. */
export function patchFrom<Row>(earlier: readonly Row[], rows: readonly Row[]): Patch {
  const places = new Map<Row, number>();
  earlier.forEach((row, place) => places.set(row, place));
  const patch: Patch[number][] = [];
  for (let at = 0; at < rows.length;) {
    const first = at;
    const start = places.get(rows[at++] as Row);
    if (start === undefined) {
      while (at < rows.length && at - first < ROWS_PER_SLICE && !places.has(rows[at] as Row)) at++;
      patch.push(JSON.stringify(rows.slice(first, at)));
    } else {
      while (at < rows.length && rows[at] === earlier[start + at - first]) at++;
      patch.push([start, start + at - first]);
    }
  }
  return patch;
}

export async function patched<Row>(earlier: readonly Row[], patch: Patch, pace: Pace): Promise<Row[]> {
  const rows: Row[] = [];
  for (const piece of patch) {
    await pace();
    const more = typeof piece === 'string' ? (JSON.parse(piece) as Row[]) : earlier.slice(...piece);
    for (const row of more) rows.push(row);
  }
  return rows;
}
