import type { Span } from './span';

/** The hash below depends on just this many last characters. */
const SHORTEST = 6;
/** Redacting a password such as "orange" wherever the word occurs would ruin the file. */
const PLAIN_WORD = /^[A-Za-z][a-z]{0,11}$/;

/** Every place where a found value occurs. One pass, since a file may hold many thousands of values. */
export function findRepeats(text: string, found: readonly Span[]): Span[] {
  const kindsByEnding = new Map<number, Map<string, string>>();
  for (const { start, end, kind } of found) {
    const value = text.slice(start, end);
    if (value.length < SHORTEST || PLAIN_WORD.test(value)) continue;
    let ending = 0;
    for (let index = end - SHORTEST; index < end; index++) ending = roll(ending, text.charCodeAt(index));
    const kinds = kindsByEnding.get(ending) ?? new Map<string, string>();
    if (!kinds.has(value)) kindsByEnding.set(ending, kinds.set(value, kind));
  }

  const repeats: Span[] = [];
  let ending = 0;
  for (let end = 1; end <= text.length; end++) {
    ending = roll(ending, text.charCodeAt(end - 1));
    const kinds = kindsByEnding.get(ending);
    if (!kinds) continue;
    for (const [value, kind] of kinds) {
      if (text.endsWith(value, end)) repeats.push({ start: end - value.length, end, kind });
    }
  }
  return repeats;
}

function roll(hash: number, charCode: number): number {
  return ((hash << 5) ^ charCode) & 0x3fffffff;
}
