import type { Selection } from '../../../engine/selection/selection';
import type { FileSystem } from '../../platform/fileSystem';
import { addSet } from '../savedSet';
import { openSet } from './openSet';
import { expand } from './openSets';
import { Bounds } from './pathPolicy';
import { readSets, setNamed } from './readSets';
import { containedSets } from './references';
import type { SavedSet } from './schema';

export interface LoadedSet extends Pick<SavedSet, 'task' | 'prompts' | 'mapOnly'> {
  readonly selection: Selection;
}

export interface LoadOptions {
  /** Stands in for the file. */
  readonly unsaved?: string;
  /** For labels, when the workspace has several folders. */
  readonly folderName?: string;
}

/** The selection that a set was saved from. Throws `Refusal`, also for what is wrong with a set inside it. */
export async function loadSet(
  folder: string,
  name: string,
  fileSystem: FileSystem,
  { unsaved, folderName }: LoadOptions = {},
): Promise<LoadedSet> {
  const file = await readSets(folder, fileSystem, unsaved);
  const shelf = { file, folderName, bounds: new Bounds(folder, fileSystem) };
  const set = setNamed(file, name);
  if (containedSets(set).length > 0) await expand(addSet({}, folder, name), () => Promise.resolve(shelf));
  return {
    selection: await openSet(shelf, name),
    task: set.task,
    prompts: set.prompts,
    mapOnly: set.mapOnly,
  };
}
