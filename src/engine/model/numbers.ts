/** "12,400". Not `toLocaleString`: a pack is the same bytes in every locale. */
export function grouped(value: number): string {
  return String(value).replace(/\B(?=(\d{3})+$)/g, ',');
}

/** "950", "12.4k", "128k", "1.05M". */
export function compact(value: number): string {
  if (value < 1_000) return String(value);
  if (value < 99_950) return `${Math.round(value / 100) / 10}k`;
  if (value < 999_500) return `${Math.round(value / 1_000)}k`;
  return `${Math.round(value / 10_000) / 100}M`;
}

/** Puts "≈" before a count that is an estimate. */
export function approximate(count: string, exact: boolean): string {
  return exact ? count : `≈${count}`;
}

/** "1 file", "1,200 files". */
export function plural(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? '' : 's'}`;
}

export function sum(values: Iterable<number>): number {
  let total = 0;
  for (const value of values) total += value;
  return total;
}

/** The largest value, or 0 if none is larger. */
export function maxOf(values: Iterable<number>): number {
  let best = 0;
  for (const value of values) best = Math.max(best, value);
  return best;
}
