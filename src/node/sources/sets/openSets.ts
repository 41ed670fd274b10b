import { baseName, childUri, isWithin, relativePath } from '../../../engine/model/uris';
import { type ExpandedSet, mergeSets } from '../../../engine/selection/mergeSets';
import type { Rule, Selection } from '../../../engine/selection/selection';
import type { FileSystem } from '../../platform/fileSystem';
import { PackError } from '../../platform/packError';
import { createCheckpoint } from '../../platform/yieldToEventLoop';
import { Spelling } from '../files/spelling';
import { sourceOf } from '../registry';
import { pickedSets, SAVED_SET, type SetRef } from '../savedSet';
import { type Input, isOriginOf } from '../source';
import { selectionOf } from './convert';
import { PathPolicy } from './pathPolicy';
import { readSets, requireValid, setNamed, type SetsFile } from './readSets';
import { type SavedSet, SETS_FILE, setsFileUri } from './schema';

export interface LoadedSet extends Pick<SavedSet, 'task' | 'prompts' | 'mapOnly'> {
  readonly selection: Selection;
}

interface LoadOptions {
  /** The sets file's unsaved text, which stands in for the file. */
  readonly unsaved?: string;
  /** For labels, when the workspace has several folders. */
  readonly folderName?: string;
}

/** One workspace folder's sets file, and what is needed to open a set of it. */
interface SetsFolder extends Pick<LoadOptions, 'folderName'> {
  readonly file: SetsFile;
  readonly policy: PathPolicy;
  readonly spelling: Spelling;
}

/** Sets that contain each other many times over multiply, so there must be a limit. */
const MAX_SETS = 200;

/** The selection with the members of each picked set picked too, under `Rule.sets`. Throws `PackError`. */
export function withSetMembers({ selection, workspace }: Input, fileSystem: FileSystem): Promise<Selection> {
  const { roots, unsaved } = workspace;
  const folders = new Map<string, SetsFolder>();
  return expand(selection, [], async ({ folder, name }) => {
    const root = roots.find(({ uri }) => isWithin(folder, uri));
    if (!root) throw new PackError(`The folder of the set "${name}" is no longer in the workspace.`);
    const folderName = roots.length > 1 ? root.name : undefined;
    const options = { unsaved: unsaved[setsFileUri(folder)], folderName };
    const opened = folders.get(folder) ?? (await openFolder(folder, fileSystem, options));
    folders.set(folder, opened);
    return opened;
  });
}

/** The selection that a set was saved from. Throws `PackError`, also for what is wrong with a set inside it. */
export async function loadSet(
  folder: string,
  name: string,
  fileSystem: FileSystem,
  options: LoadOptions = {},
): Promise<LoadedSet> {
  const opened = await openFolder(folder, fileSystem, options);
  const selection = await openSet(opened, name, []);
  await expand(selection, [name], () => Promise.resolve(opened));
  const { task, prompts, mapOnly } = setNamed(opened.file, name);
  return { selection, task, prompts, mapOnly };
}

export function cycleError(names: readonly string[]): PackError {
  return new PackError(`A set cannot contain itself: ${names.join(' → ')}.`);
}

async function openFolder(folder: string, fileSystem: FileSystem, options: LoadOptions): Promise<SetsFolder> {
  const file = await readSets(folder, fileSystem, options.unsaved);
  const spelling = new Spelling(fileSystem, [folder]);
  return { file, spelling, policy: new PathPolicy(folder, fileSystem), folderName: options.folderName };
}

/** `ancestors` names the sets that contain the selection, outermost first. */
function expand(
  selection: Selection,
  ancestors: readonly string[],
  folderOf: (set: SetRef) => Promise<SetsFolder>,
): Promise<Selection> {
  let count = 0;
  async function withMembers(outer: Selection, names: readonly string[]): Promise<Selection> {
    const sets: ExpandedSet[] = [];
    for (const set of pickedSets(outer)) {
      if (++count > MAX_SETS)
        throw new PackError(`The selection holds over ${MAX_SETS} sets, with those inside others.`);
      const members = nestedIn(set.uri, await openSet(await folderOf(set), set.name, names));
      sets.push({ uri: set.uri, members: await withMembers(members, [...names, set.name]) });
    }
    return sets.length > 0 ? mergeSets(outer, sets) : outer;
  }
  return withMembers(selection, ancestors);
}

/** A set's members as they join a selection. The URI of a contained set lies below its container's. */
function nestedIn(setUri: string, members: Selection): Selection {
  return Object.fromEntries(
    Object.entries(members)
      .filter(([, { origin }]) => {
        const format = origin && sourceOf(origin)?.inSets;
        return !(format && 'key' in format && format.onlyWhenLoaded);
      })
      .map(([uri, rule]): [string, Rule] => [
        isOriginOf(SAVED_SET, rule.origin) ? childUri(setUri, baseName(uri)) : uri,
        rule,
      ]),
  );
}

/** A set's own selection, with every path checked. The sets that it contains are picks in it. */
async function openSet(
  { file, policy, spelling, folderName }: SetsFolder,
  name: string,
  ancestors: readonly string[],
): Promise<Selection> {
  if (ancestors.includes(name)) throw cycleError([...ancestors.slice(ancestors.indexOf(name)), name]);
  requireValid(file, name);
  const set = setNamed(file, name, ancestors.at(-1));
  const selection = await spelling.ofSelection(selectionOf(set, file.folder, folderName));
  const quoted = (uri: string): string => JSON.stringify(relativePath(uri, file.folder));
  const checkpoint = createCheckpoint(undefined);
  for (const [uri, { picked, origin }] of Object.entries(selection)) {
    await checkpoint();
    if (origin) continue;
    const reason = picked && (await policy.whyForbidden(uri));
    if (reason)
      throw new PackError(
        `The set "${name}" may not name ${quoted(uri)}: it is ${reason}. Take it out of ${SETS_FILE}.`,
      );
    if (await policy.isPattern(uri)) {
      throw new PackError(
        `The set "${name}" names ${quoted(uri)}, but sets hold no patterns. Name a folder, or use Add Files by Pattern and save that.`,
      );
    }
  }
  return selection;
}
