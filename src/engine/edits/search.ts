// Finds an answer's lines in a file, as exactly as they allow.
import { append } from '../model/multimap';
import { once } from '../model/memoize';
import type { Span } from '../model/ranges';
import { hasWords, indentOf, isBlank } from './edit';

/** Each tier gives a line's key, or undefined for a line that it passes over. The strictest is first. */
const TIERS: readonly ((line: string) => string | undefined)[] = [
  (line) => line,
  (line) => line.trimEnd(),
  (line) => line.trim(),
  (line) => plainPunctuation(line.trim()) || undefined,
];

const MIN_NEAR_LINES = 3;
const MAX_VOTERS = 200;

export class LineSearch {
  /** From the strictest comparison to the loosest, a function that gives all the places of some lines. */
  readonly tiers: readonly ((wanted: readonly string[]) => Span[])[];

  constructor(readonly lines: readonly string[]) {
    this.tiers = TIERS.map((keyOf) => {
      const view = once(() => viewOf(lines, keyOf));
      return (wanted) =>
        placesIn(
          view(),
          wanted.flatMap((line) => keyOf(line) ?? []),
        );
    });
  }

  /** The stretch that has most of the lines, or else the line that has most of their words. */
  nearest(wanted: readonly string[]): Span[] {
    const { positions } = viewOf(this.lines, (line) => line.trim());
    const votes = new Map<number, number>();
    wanted.slice(0, MAX_VOTERS).forEach((line, offset) => {
      const found = hasWords(line) ? (positions.get(line.trim()) ?? []) : [];
      for (const at of found.slice(0, 50))
        votes.set(at - offset, (votes.get(at - offset) ?? 0) + 1 / found.length);
    });
    if (votes.size === 0) {
      const first = wanted.find(hasWords) ?? '';
      const offset = wanted.indexOf(first);
      this.lines.forEach((line, at) => votes.set(at - offset, similarity(first, line)));
    }
    const [start, weight] = [...votes].reduce((best, vote) => (vote[1] > best[1] ? vote : best), [0, 0]);
    const end = Math.min(this.lines.length, start + Math.max(MIN_NEAR_LINES, wanted.length));
    return weight > 0 ? [{ start: Math.max(0, start), end }] : [];
  }
}

/** The share of their words that two lines have in common. */
export function similarity(a: string, b: string): number {
  const [first, second] = [wordsOf(a), wordsOf(b)];
  const shared = [...first].filter((word) => second.has(word)).length;
  return shared / Math.max(1, first.size, second.size);
}

/** The end of the block that a line opens, by indentation, with the bracket or keyword that closes it. */
export function blockEnd(lines: readonly string[], header: number): number {
  const depth = indentOf(lines[header] ?? '').length;
  let end = header + 1;
  for (let at = end; at < lines.length; at++) {
    const line = lines[at] ?? '';
    if (isBlank(line)) continue;
    const indent = indentOf(line).length;
    const goesOn = indent > depth || (indent === depth && /^\s*(?:[)\]}].*[{:(]|\{)\s*$/.test(line));
    if (!goesOn) return indent === depth && !hasWords(line) ? at + 1 : end;
    end = at + 1;
  }
  return end;
}

interface View {
  readonly keys: readonly string[];
  /** The line that each key comes from. */
  readonly indexes: readonly number[];
  /** Where each key is among `keys`. */
  readonly positions: ReadonlyMap<string, readonly number[]>;
}

function viewOf(lines: readonly string[], keyOf: (line: string) => string | undefined): View {
  const [keys, indexes, positions] = [[] as string[], [] as number[], new Map<string, number[]>()];
  lines.forEach((line, index) => {
    const key = keyOf(line);
    if (key === undefined) return;
    append(positions, key, keys.length);
    keys.push(key);
    indexes.push(index);
  });
  return { keys, indexes, positions };
}

/** More places than this tell no more, and a file of one repeated line would take quadratic time. */
const MAX_PLACES = 1_000;

function placesIn({ keys, indexes, positions }: View, wanted: readonly string[]): Span[] {
  const candidates = wanted.map((key) => positions.get(key) ?? []);
  const rarest = candidates.reduce(
    (best, found, at) => (found.length < (candidates[best]?.length ?? 0) ? at : best),
    0,
  );
  const places: Span[] = [];
  for (const position of candidates[rarest] ?? []) {
    const first = position - rarest;
    if (!wanted.every((key, offset) => keys[first + offset] === key)) continue;
    places.push({ start: indexes[first] ?? 0, end: (indexes[first + wanted.length - 1] ?? 0) + 1 });
    if (places.length === MAX_PLACES) break;
  }
  return places;
}

function wordsOf(line: string): Set<string> {
  return new Set(line.slice(0, 500).match(/[\p{L}\d_]+/gu));
}

/** Chat sites and models swap these for each other. */
function plainPunctuation(line: string): string {
  return line
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/[‐‑–—]/g, '-')
    .replaceAll('\u00a0', ' ');
}
