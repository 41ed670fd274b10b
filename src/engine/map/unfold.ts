import { type Precedence, SOURCE_TIER } from '../allocate/precedence';
import { plural } from '../model/numbers';
import type { Span } from '../model/ranges';
import type { Counter } from '../model/tokenizer';
import { safeName } from '../render/layout';
import type { Item } from '../text/item';
import type { Folder } from './folderTree';

export interface MapInput {
  readonly tree: Folder;
  readonly precedence: Precedence;
  readonly counter: Counter;
  /** What the task needs, by file, the best file first. */
  readonly needed: ReadonlyMap<Item, readonly Span[]>;
  /** How much to say of a file, room permitting: its main symbols, or all of them with their lines. */
  readonly detailFor: (file: Item) => 'none' | 'main' | 'outline';
}

interface Place {
  readonly folder: Folder;
  readonly parent?: Place;
  /** Of the lines inside it. */
  readonly depth: number;
}

type Entry = Folder | Item;

/**
 * Chooses the files and folders that get a line within about `limit` tokens: the task's files and the top
 * folder's, then those of the folders whose files matter most, and last single ones with what is left.
 */
export function unfold({ tree, precedence, counter, needed }: MapInput, limit: number): ReadonlySet<Entry> {
  const shown = new Set<Entry>([tree]);
  let left = limit - counter.count(moreLine(tree.fileCount, 0));
  if (left <= 0) return shown;

  /** All of them or none. */
  const show = (entries: readonly Entry[], { depth }: Place, most = left): boolean => {
    const hidden = entries.filter((entry) => !shown.has(entry));
    // No line has fewer than two tokens, which rules out a huge folder without counting it.
    if (hidden.length * 2 > most) return false;
    let tokens = 0;
    for (const entry of hidden) {
      tokens += counter.count('path' in entry ? fileLine(entry, depth) : foldedLine(entry, depth));
      if (tokens > most) return false;
    }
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
    return true;
  };

  const top: Place = { folder: tree, depth: 0 };
  const places = placesBelow(top).filter(({ folder }) => folder.files.length > 0);
  const placeOf = new Map<Item, Place>();
  for (const place of needed.size > 0 ? places : []) {
    for (const file of place.folder.files) if (needed.has(file)) placeOf.set(file, place);
  }
  for (const files of [
    needed.keys(),
    precedence.sorted(tree.files).filter((file) => precedence.tierOf(file) <= SOURCE_TIER),
  ]) {
    const spared = left / 2;
    for (const file of files) {
      const place = placeOf.get(file) ?? top;
      if (left <= spared || !(open(place) && show([file], place))) break;
    }
  }

  const byWorth = places
    .map((place) => ({
      place,
      tier: Math.round(precedence.meanTier(place.folder.files)),
    }))
    .sort((a, b) => a.tier - b.tier || a.place.depth - b.place.depth);
  const outlined = new Set<Place>();
  const outline = (place: Place | undefined): void => {
    if (!place || outlined.has(place)) return;
    outlined.add(place);
    outline(place.parent);
    if (open(place)) show(place.folder.folders, place, left / 2);
  };
  for (const { place } of byWorth) {
    if (left < 2) break;
    outline(place);
    if (open(place)) show(place.folder.files, place);
  }

  for (const place of opened) {
    if (left < 2) break;
    const { folders, files } = place.folder;
    for (const entry of [...folders, ...precedence.sorted(files)]) if (!show([entry], place)) break;
  }
  return shown;
}

function placesBelow(parent: Place): Place[] {
  const depth = parent.depth + 1;
  return [parent, ...parent.folder.folders.flatMap((folder) => placesBelow({ folder, parent, depth }))];
}

export function fileLine({ path }: Item, depth: number, symbols = ''): string {
  const name = safeName(path.slice(path.lastIndexOf('/') + 1));
  return line(symbols === '' ? name : `${name}: ${symbols}`, depth);
}

export function folderLine({ name }: Folder, depth: number): string {
  return line(`${safeName(name)}/`, depth);
}

export function foldedLine({ name, fileCount }: Folder, depth: number): string {
  return line(`${safeName(name)}/ (${plural(fileCount, 'file')})`, depth);
}

/** For the files of a folder that have no line, or lie in a subfolder that has none. */
export function moreLine(files: number, depth: number): string {
  return files > 0 ? line(`(+${plural(files, 'file')})`, depth) : '';
}

function line(text: string, depth: number): string {
  return `${'  '.repeat(depth)}${text}\n`;
}
