/**
 * Maps a list, computing only the entries that differ from the last list's at the same index. After an edit, a
 * list of 50,000 files has one or two replaced, and comparing the lists is far cheaper than visiting each file.
 * The entries must be immutable.
 */
export class ListCache<T, R> {
  private entries: readonly T[] = [];
  private results: readonly R[] = [];

  constructor(private readonly compute: (entry: T) => R) {}

  map(entries: readonly T[]): readonly R[] {
    const { entries: before, results, compute } = this;
    this.results = entries.map((entry, at) => (entry === before[at] ? (results[at] as R) : compute(entry)));
    this.entries = entries.slice();
    return this.results;
  }

  /** The entries whose result is truthy. */
  filter(entries: readonly T[]): T[] {
    const results = this.map(entries);
    return entries.filter((_, at) => results[at]);
  }
}
