import type { Span } from '../../../engine/model/ranges';

/** The shortest value that can be found. Also the number of last characters that `rollHash` depends on. */
export const MIN_VALUE_LENGTH = 6;

/** Finds every occurrence of any number of values in one pass over a text, with a rolling hash of their ends. */
export class ValueFinder {
  private readonly lengthsByHash = new Map<number, Set<number>>();
  /** Rules out nearly every position, many times faster than the map. */
  private readonly filter = new Uint8Array(1 << 16);

  constructor(private readonly values: ReadonlySet<string>) {
    for (const value of values) {
      let hash = 0;
      for (let at = value.length - MIN_VALUE_LENGTH; at < value.length; at++)
        hash = rollHash(hash, value.charCodeAt(at));
      this.lengthsByHash.set(hash, (this.lengthsByHash.get(hash) ?? new Set<number>()).add(value.length));
      this.filter[hash & 0xffff] = 1;
    }
  }

  /** In the order of their ends. They may overlap. */
  find(text: string): Span[] {
    const { filter, lengthsByHash, values } = this;
    const spans: Span[] = [];
    let hash = 0;
    for (let end = 1; end <= text.length; end++) {
      hash = rollHash(hash, text.charCodeAt(end - 1));
      if (filter[hash & 0xffff] === 0) continue;
      for (const length of lengthsByHash.get(hash) ?? []) {
        if (length <= end && values.has(text.slice(end - length, end)))
          spans.push({ start: end - length, end });
      }
    }
    return spans;
  }
}

function rollHash(hash: number, charCode: number): number {
  return ((hash << 5) ^ charCode) & 0x3fffffff;
}
