import { baseName, childUri, isWithin } from '../../../engine/model/uris';
import { mergeSets, type OpenSet } from '../../../engine/selection/mergeSets';
import type { Rule, Selection } from '../../../engine/selection/selection';
import type { FileSystem } from '../../platform/fileSystem';
import { Refusal } from '../../platform/packError';
import { pickedSets } from '../savedSet';
import type { Input } from '../source';
import { openSet, type Shelf } from './openSet';
import { Bounds } from './pathPolicy';
import { readSets } from './readSets';
import { type SetRef, setsFileUri } from './schema';

/** Sets that contain each other many times over multiply, so there must be an end. */
const MOST_SETS = 200;

/** The selection with the members of each picked set picked too, under `Rule.sets`. Throws `Refusal`. */
export function withSetMembers({ selection, workspace }: Input, fileSystem: FileSystem): Promise<Selection> {
  const { roots, unsaved } = workspace;
  const shelves = new Map<string, Shelf>();
  return expand(selection, async ({ folder, name }) => {
    const root = roots.find(({ uri }) => isWithin(folder, uri));
    if (!root) throw new Refusal(`The folder of the set "${name}" is no longer in the workspace.`);
    const shelf = shelves.get(folder) ?? {
      file: await readSets(folder, fileSystem, unsaved[setsFileUri(folder)]),
      bounds: new Bounds(folder, fileSystem),
      folderName: roots.length > 1 ? root.name : undefined,
    };
    shelves.set(folder, shelf);
    return shelf;
  });
}

export function expand(selection: Selection, shelfOf: (set: SetRef) => Promise<Shelf>): Promise<Selection> {
  let opened = 0;
  async function withMembers(own: Selection, trail: readonly string[]): Promise<Selection> {
    const sets: OpenSet[] = [];
    for (const set of pickedSets(own)) {
      if (++opened > MOST_SETS)
        throw new Refusal(`The selection holds over ${MOST_SETS} sets, with those inside others.`);
      const members = nestedIn(set.uri, await openSet(await shelfOf(set), set.name, trail));
      sets.push({ uri: set.uri, members: await withMembers(members, [...trail, set.name]) });
    }
    return sets.length > 0 ? mergeSets(own, sets) : own;
  }
  return withMembers(selection, []);
}

/** A contained set's URI lies below its container's. Problems are the editor's to supply, for a pick of its own. */
function nestedIn(setUri: string, members: Selection): Selection {
  return Object.fromEntries(
    Object.entries(members)
      .filter(([, { origin }]) => origin?.kind !== 'problems')
      .map(([uri, rule]): [string, Rule] => [
        rule.origin?.kind === 'set' ? childUri(setUri, baseName(uri)) : uri,
        rule,
      ]),
  );
}
