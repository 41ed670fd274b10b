import { inPrecedence, type Tiers } from '../allocate/precedence';
import type { TextItem } from '../input/item';
import { sum } from '../numbers';
import type { Counter } from '../tokens/counter';
import type { Folder } from './folderTree';
import { fileLine, foldedLine, moreLine } from './mapLines';

export interface MapInput {
  readonly tree: Folder;
  readonly tiers: Tiers;
  readonly counter: Counter;
  /** How much to say of a file, room permitting: its main symbols, or all of them with their lines. */
  readonly detailFor: (file: TextItem) => 'none' | 'main' | 'outline';
}

interface Place {
  readonly folder: Folder;
  readonly parent?: Place;
  /** Of the lines inside it. */
  readonly depth: number;
}

type Entry = Folder | TextItem;

/**
 * Chooses the files and folders that get a line within about `limit` tokens: the top folder's, then those of
 * the folders whose files matter most, and last single ones with what is left.
 */
export function unfold({ tree, tiers, counter }: MapInput, limit: number): ReadonlySet<Entry> {
  const shown = new Set<Entry>([tree]);
  let left = limit - counter.count(moreLine(tree.fileCount, 0));

  /** All of them or none. */
  const show = (entries: readonly Entry[], { depth }: Place, most = left): boolean => {
    const hidden = entries.filter((entry) => !shown.has(entry));
    // No line has fewer than two tokens, which rules out a huge folder without counting it.
    if (hidden.length * 2 > most) return false;
    const tokens = sum(
      hidden.map((entry) =>
        counter.count('path' in entry ? fileLine(entry, depth) : foldedLine(entry, depth)),
      ),
    );
    if (tokens > most) return false;
    left -= tokens;
    for (const entry of hidden) shown.add(entry);
    return true;
  };

  // A folder's count pays for the line that counts what stays hidden in it.
  const opened = new Set<Place>();
  const open = (place: Place): boolean => {
    const { folder, parent } = place;
    if (opened.has(place)) return true;
    if (parent && !(open(parent) && show([folder], parent))) return false;
    opened.add(place);
    show(folder.folders, place, left / 2);
    return true;
  };

  const tierOf = ({ folder, parent }: Place): number =>
    parent ? Math.round(sum(folder.files.map(tiers)) / folder.files.length) : -Infinity;
  const byWorth = placesBelow({ folder: tree, depth: 0 })
    .filter(({ folder }) => folder.files.length > 0)
    .map((place) => ({ place, tier: tierOf(place) }))
    .sort((a, b) => a.tier - b.tier || a.place.depth - b.place.depth);
  for (const { place } of byWorth)
    if (open(place)) show(place.folder.files, place, place.parent ? left : left / 2);

  for (const place of opened) {
    const { folders, files } = place.folder;
    for (const entry of [...folders, ...inPrecedence(files, tiers)]) if (!show([entry], place)) break;
  }
  return shown;
}

function placesBelow(parent: Place): Place[] {
  const depth = parent.depth + 1;
  return [parent, ...parent.folder.folders.flatMap((folder) => placesBelow({ folder, parent, depth }))];
}
