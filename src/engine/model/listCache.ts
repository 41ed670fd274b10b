import type { Checkpoint } from './checkpoint';
import { once } from './memoize';

/** With no more entries than this out of place, computing them again is quicker than finding where they were. */
const FEW_ENTRIES = 100;

/**
 * Maps a list, computing only the entries that the last list lacked. After an edit, a list of 50,000 files has one
 * or two replaced, and comparing the lists is far cheaper than visiting each file. The entries must be immutable.
 */
export class ListCache<T, R> {
  private readonly entries: T[] = [];
  private results: readonly R[] = [];

  constructor(private readonly compute: (entry: T) => R) {}

  /** The last call's array, if no result differs. */
  map(entries: readonly T[]): readonly R[] {
    const { results, missing } = this.recall(entries);
    return this.keep(
      entries,
      results,
      missing,
      missing.map((at) => this.compute(entries[at] as T)),
    );
  }

  /** For entries that take long. */
  async mapInSteps(entries: readonly T[], checkpoint: Checkpoint): Promise<readonly R[]> {
    const { results, missing } = this.recall(entries);
    const computed: R[] = [];
    for (const at of missing) {
      const pause = checkpoint();
      if (pause) await pause;
      computed.push(this.compute(entries[at] as T));
    }
    return this.keep(entries, results, missing, computed);
  }

  /** The entries whose result is truthy. */
  filter(entries: readonly T[]): T[] {
    const results = this.map(entries);
    return entries.filter((_, at) => results[at]);
  }

  /** `results` are right but for the `missing` indexes. */
  private recall(entries: readonly T[]): { results: readonly R[]; missing: number[] } {
    const { entries: before, results: known } = this;
    const replaced: number[] = [];
    if (entries.length === before.length) {
      for (let at = 0; at < entries.length && replaced.length < FEW_ENTRIES; at++)
        if (entries[at] !== before[at]) replaced.push(at);
      if (replaced.length < FEW_ENTRIES) return { results: known, missing: replaced };
    }
    const places = once(() => new Map(before.map((entry, at) => [entry, at])));
    const results = new Array<R>(entries.length);
    const missing: number[] = [];
    for (let at = 0, shift = 0; at < entries.length; at++) {
      const entry = entries[at] as T;
      const isSought = missing.length >= FEW_ENTRIES && before.length > 0;
      const place = placeNear(before, at + shift, entry) ?? (isSought ? places().get(entry) : undefined);
      if (place === undefined) missing.push(at);
      else {
        results[at] = known[place] as R;
        shift = place - at;
      }
    }
    return { results, missing };
  }

  private keep(
    entries: readonly T[],
    results: readonly R[],
    missing: readonly number[],
    computed: readonly R[],
  ): readonly R[] {
    copyInto(this.entries, entries);
    if (missing.every((at, index) => results[at] === computed[index])) return (this.results = results);
    const changed = results.slice();
    missing.forEach((at, index) => (changed[at] = computed[index] as R));
    return (this.results = changed);
  }
}

/** At `expected`, or beside it, as after one entry has come or gone. */
function placeNear<T>(list: readonly T[], expected: number, entry: T): number | undefined {
  if (expected < list.length && list[expected] === entry) return expected;
  if (expected + 1 < list.length && list[expected + 1] === entry) return expected + 1;
  return expected > 0 && expected <= list.length && list[expected - 1] === entry ? expected - 1 : undefined;
}

/** A new copy of a long list at each keystroke would outlive the young generation, and pile up. */
export function copyInto<T>(copy: T[], list: readonly T[]): void {
  copy.length = list.length;
  for (let at = 0; at < list.length; at++) if (copy[at] !== list[at]) copy[at] = list[at] as T;
}
