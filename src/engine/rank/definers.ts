import { append } from '../model/multimap';
import type { Item } from '../text/item';

/** In characters: about 50 ms of scanning, the first time. */
const MAX_SCANNED_LENGTH = 8_000_000;

/**
 * The files that define the names, best first, with each name's weight shared among all that define it. Of a large
 * selection only the first files are searched.
 */
export function definersOf(
  names: ReadonlyMap<string, number>,
  files: Iterable<Item>,
  definedIn: (file: Item) => readonly string[],
): Map<Item, number> {
  const byName = new Map<string, Item[]>();
  let left = MAX_SCANNED_LENGTH;
  for (const file of files) {
    if ((left -= file.document.length) < 0) break;
    for (const name of definedIn(file)) {
      if (names.has(name)) append(byName, name, file);
    }
  }
  const weights = new Map<Item, number>();
  for (const [name, definers] of byName) {
    const weight = (names.get(name) ?? 0) / definers.length;
    for (const file of definers) weights.set(file, Math.max(weights.get(file) ?? 0, weight));
  }
  return new Map([...weights].sort((a, b) => b[1] - a[1]));
}
