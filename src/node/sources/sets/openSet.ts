import { relativePath } from '../../../engine/model/uris';
import { pickedUris } from '../../../engine/selection/picks';
import type { Selection } from '../../../engine/selection/selection';
import { Refusal } from '../../platform/packError';
import { paceFor } from '../../platform/yieldToEventLoop';
import { requireSound, type SetsFile } from './parse';
import type { Bounds } from './pathPolicy';
import { setNamed } from './readSets';
import { SETS_FILE } from './schema';
import { selectionOf } from './toSelection';

/** One workspace folder's sets, and what is needed to open them. */
export interface Shelf {
  readonly file: SetsFile;
  readonly bounds: Bounds;
  /** For labels, when the workspace has several folders. */
  readonly folderName?: string;
}

/** A set's own selection, with every path checked. `trail` has the sets that lead to it. Throws `Refusal`. */
export async function openSet(shelf: Shelf, name: string, trail: readonly string[] = []): Promise<Selection> {
  const { file, bounds, folderName } = shelf;
  if (trail.includes(name)) throw cycleRefusal([...trail.slice(trail.indexOf(name)), name]);
  requireSound(file, name);
  const selection = selectionOf(setNamed(file, name, trail.at(-1)), file.folder, folderName);
  const pace = paceFor(undefined);
  for (const uri of pickedUris(selection)) {
    await pace();
    const bar = selection[uri]?.origin ? undefined : await bounds.bar(uri);
    if (bar === undefined) continue;
    const path = JSON.stringify(relativePath(uri, file.folder));
    throw new Refusal(`The set "${name}" may not name ${path}: it is ${bar}. Take it out of ${SETS_FILE}.`);
  }
  for (const [uri, { origin }] of Object.entries(selection)) {
    await pace();
    if (origin || !(await bounds.isPattern(uri))) continue;
    const path = JSON.stringify(relativePath(uri, file.folder));
    throw new Refusal(
      `The set "${name}" names ${path}, but sets hold no patterns. Name a folder, or use Add Files by Pattern and save that.`,
    );
  }
  return selection;
}

export function cycleRefusal(names: readonly string[]): Refusal {
  return new Refusal(`A set cannot contain itself: ${names.join(' → ')}.`);
}
