import type { Checkpoint } from './checkpoint';
import { once } from './memoize';

/** With no more entries than this out of place, computing them again is quicker than finding where they were. */
const FEW_ENTRIES = 100;

/**
 * Maps a list, computing only the entries that the last list lacked. After an edit, a list of 50,000 files has one
 * or two replaced, and comparing the lists is far cheaper than visiting each file. The entries must be immutable.
 */
export class ListCache<T, R> {
  private entries: readonly T[] = [];
  private results: readonly R[] = [];

  constructor(private readonly compute: (entry: T) => R) {}

  map(entries: readonly T[]): readonly R[] {
    const { results, missing } = this.recall(entries);
    for (const at of missing) results[at] = this.compute(entries[at] as T);
    return this.keep(entries, results);
  }

  /** For entries that take long. */
  async mapInSteps(entries: readonly T[], checkpoint: Checkpoint): Promise<readonly R[]> {
    const { results, missing } = this.recall(entries);
    for (const at of missing) {
      const pause = checkpoint();
      if (pause) await pause;
      results[at] = this.compute(entries[at] as T);
    }
    return this.keep(entries, results);
  }

  /** The entries whose result is truthy. */
  filter(entries: readonly T[]): T[] {
    const results = this.map(entries);
    return entries.filter((_, at) => results[at]);
  }

  private recall(entries: readonly T[]): { results: R[]; missing: number[] } {
    const { entries: before, results: known } = this;
    const results = new Array<R>(entries.length);
    const places = once(() => new Map(before.map((entry, at) => [entry, at])));
    const missing: number[] = [];
    for (let at = 0, shift = 0; at < entries.length; at++) {
      const entry = entries[at] as T;
      const isInPlace = at + shift < before.length && before[at + shift] === entry;
      const place = isInPlace
        ? at + shift
        : missing.length < FEW_ENTRIES || before.length === 0
          ? undefined
          : places().get(entry);
      if (place === undefined) missing.push(at);
      else {
        results[at] = known[place] as R;
        shift = place - at;
      }
    }
    return { results, missing };
  }

  private keep(entries: readonly T[], results: readonly R[]): readonly R[] {
    this.entries = entries.slice();
    return (this.results = results);
  }
}
