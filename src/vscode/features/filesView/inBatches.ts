import { setImmediate } from 'node:timers/promises';

/** So many take a few milliseconds. */
const ROWS_PER_TURN = 2_000;

/** Visits each item, and gives the extension host a turn between stretches of rows. */
export async function inTurns<T>(
  items: Iterable<T>,
  visit: (item: T) => void,
  rowsIn: (item: T) => number = () => 1,
): Promise<void> {
  let rows = 0;
  for (const item of items) {
    visit(item);
    if ((rows += rowsIn(item)) < ROWS_PER_TURN) continue;
    rows = 0;
    await setImmediate();
  }
}
