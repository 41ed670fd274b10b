import type { Span } from '../../../engine/model/ranges';

/** The shortest value that can be found. Values are indexed by so many last characters. */
export const MIN_VALUE_LENGTH = 6;
const BLOCK = 3;

/** Finds every occurrence of any number of values in one pass over a text, by Wu and Manber's method. */
export class ValueFinder {
  private readonly lengthsByEnding = new Map<string, Set<number>>();
  /** By a block's hash: how far on, at the least, a value can end. */
  private readonly shifts = new Uint8Array(1 << 16).fill(MIN_VALUE_LENGTH - BLOCK + 1);

  constructor(private readonly values: ReadonlySet<string>) {
    for (const value of values) {
      const ending = value.slice(-MIN_VALUE_LENGTH);
      this.lengthsByEnding.set(
        ending,
        (this.lengthsByEnding.get(ending) ?? new Set<number>()).add(value.length),
      );
      for (let end = BLOCK; end <= MIN_VALUE_LENGTH; end++) {
        const hash = hashOfBlock(ending, end);
        this.shifts[hash] = Math.min(this.shifts[hash] ?? 0, MIN_VALUE_LENGTH - end);
      }
    }
  }

  /** In the order of their ends. They may overlap. */
  find(text: string): Span[] {
    const { shifts, lengthsByEnding, values } = this;
    const spans: Span[] = [];
    for (let end = MIN_VALUE_LENGTH; end <= text.length;) {
      const shift = shifts[hashOfBlock(text, end)] ?? 0;
      if (shift === 0) {
        for (const length of lengthsByEnding.get(text.slice(end - MIN_VALUE_LENGTH, end)) ?? []) {
          if (length <= end && values.has(text.slice(end - length, end)))
            spans.push({ start: end - length, end });
        }
      }
      end += shift || 1;
    }
    return spans;
  }
}

function hashOfBlock(text: string, end: number): number {
  return (
    ((text.charCodeAt(end - 3) << 10) ^ (text.charCodeAt(end - 2) << 5) ^ text.charCodeAt(end - 1)) & 0xffff
  );
}
