// Which of the files that are new in a selection are earlier ones under another path.
import { append } from '../model/multimap';
import type { Item } from '../text/item';
import {
  fingerprint,
  lineHashes,
  type SentConversation,
  type SentFile,
  shortHash,
  splitHashes,
} from './record';

/** With more pairs of a new file and a lost one, only equal texts are matched. */
const MAX_PAIRS = 10_000;

/** Pairs each item with the file in `gone` that has its text, or else over half of its lines. */
export function movedFiles(added: readonly Item[], gone: readonly SentFile[]): Map<Item, SentFile> {
  const moved = new Map<Item, SentFile>();
  if (gone.length === 0) return moved;
  const byText = new Map<string, SentFile[]>();
  for (const file of gone) append(byText, file.lines, file);
  for (const item of added) {
    const same = byText.get(item.document.derived(lineHashes))?.shift();
    if (same) moved.set(item, same);
  }
  const rest = added.filter((item) => !moved.has(item));
  const lost = [...byText.values()].flat();
  if (rest.length * lost.length > MAX_PAIRS) return moved;
  const candidates = new Map(lost.map((file) => [file, new Set(splitHashes(file.lines))]));
  for (const item of rest) {
    const own = [...new Set(splitHashes(item.document.derived(lineHashes)))];
    let best: { file?: SentFile; share: number } = { share: 0.5 };
    for (const [file, lines] of candidates) {
      const share = own.filter((hash) => lines.has(hash)).length / Math.max(own.length, lines.size);
      if (share > best.share) best = { file, share };
    }
    if (!best.file) continue;
    moved.set(item, best.file);
    candidates.delete(best.file);
  }
  return moved;
}

/** Those of `added` that were selected before under a path that `items` no longer have. */
export function selectedElsewhere(
  added: readonly Item[],
  items: readonly Item[],
  { selected, fingerprints = '' }: SentConversation,
): Set<Item> {
  const uris = splitHashes(selected);
  const remaining = new Set(items.map(({ document }) => shortHash(document.uri)));
  const left = new Set(splitHashes(fingerprints).filter((_, at) => !remaining.has(uris[at] ?? '')));
  return new Set(added.filter(({ document }) => left.has(fingerprint(document))));
}
