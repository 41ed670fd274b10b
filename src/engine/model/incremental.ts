// After an edit, a fit gets the list of the last one with a file or two replaced. With 50,000 files each pass
// that looks into all of them costs up to 50 ms, and comparing the two lists by identity costs next to nothing.

export interface Last<T, R> {
  readonly items: readonly T[];
  readonly result: R;
}

/** Gives `compute` what it last made of a list of the same length and with the same first or last item. */
export function incremental<T extends object, R, A extends unknown[] = []>(
  compute: (items: readonly T[], last: Last<T, R> | undefined, ...more: A) => R,
): (items: readonly T[], ...more: A) => R {
  // Kept by the items, so that it goes when they do.
  const known = new WeakMap<T, Last<T, R>>();
  return (items, ...more) => {
    const ends = [items[0], items.at(-1)].filter((item) => item !== undefined);
    const last = ends.map((item) => known.get(item)).find((one) => one?.items.length === items.length);
    const current = { items, result: compute(items, last, ...more) };
    // An item that was at an end of an earlier list would keep that list, and its old texts, alive.
    if (!last) for (const item of items) known.delete(item);
    for (const item of ends) known.set(item, current);
    return current.result;
  };
}

/** Maps only the items that were not in the same place the last time. */
export function incrementalMap<T extends object, R>(
  map: (item: T) => R,
): (items: readonly T[]) => readonly R[] {
  return incremental<T, readonly R[]>((items, last) => {
    if (!last) return items.map((item) => map(item));
    const results = last.result.slice();
    const before = last.items;
    for (let at = 0; at < items.length; at++) if (items[at] !== before[at]) results[at] = map(items[at] as T);
    return results;
  });
}

export function incrementalFilter<T extends object>(
  test: (item: T) => boolean,
): (items: readonly T[]) => T[] {
  const verdictsOn = incrementalMap(test);
  return (items) => {
    const verdicts = verdictsOn(items);
    const passed: T[] = [];
    for (let at = verdicts.indexOf(true); at !== -1; at = verdicts.indexOf(true, at + 1))
      passed.push(items[at] as T);
    return passed;
  };
}
