import { baseName, childUri, isWithin, parentUri } from '../../engine/selection/uris';
import type { Entry } from '../fileSystem';
import type { Pace } from '../pace';
import { skipForError, type Skip } from '../skip';
import { gitRules, ignoreFileRules, type GitContext } from './gitRules';
import type { IgnoreRules } from './ignoreRules';

/** A file to read, or a file or folder that stays out. */
export interface Found {
  readonly uri: string;
  readonly skip?: Skip;
}

export interface WalkContext extends GitContext {
  readonly pace: Pace;
}

interface Walk extends WalkContext {
  readonly found: Found[];
  /** Where a link may lead: the roots and the picked folder, with their own links followed. */
  readonly bounds: readonly string[];
  /** The picked folder and each linked folder that was followed. */
  readonly entered: string[];
}

/** Behind a link, `uri` is the name that the user sees and `real` the place. */
interface Place {
  readonly uri: string;
  readonly real: string;
}

const VERSION_CONTROL = new Set(['.git', '.hg', '.svn', '.jj']);

/** Everything that a pick stands for. What was picked by name is never ignored, only what lies in it. */
export async function walk(pick: string, context: WalkContext): Promise<Found[]> {
  const { fileSystem } = context;
  const resolved = async (uri: string): Promise<string> =>
    (await fileSystem.resolve?.(uri).catch(() => undefined)) ?? uri;

  const stat = await fileSystem.stat(pick).catch(() => undefined);
  // Reading it will say what is wrong with it.
  if (stat?.kind !== 'folder') return [{ uri: pick }];

  const real = await resolved(pick);
  const roots = await Promise.all(context.roots.map(resolved));
  const state: Walk = { ...context, roots, found: [], bounds: [real, ...roots], entered: [real] };
  await visitFolder(state, { uri: pick, real });
  return state.found;
}

/** Without `outer`, the rules of the folder above, this folder's rules are looked up afresh. */
async function visitFolder(state: Walk, place: Place, outer?: IgnoreRules): Promise<void> {
  await state.pace();
  let entries: Entry[];
  try {
    entries = await state.fileSystem.list(place.real);
  } catch (error) {
    state.found.push({ uri: place.uri, skip: { ...skipForError(error), folder: true } });
    return;
  }

  const rules =
    outer && !entries.some((entry) => entry.name === '.git')
      ? await outer.enter(baseName(place.real), entries)
      : ((await gitRules(place.real, state)) ?? (await ignoreFileRules(place.real, state.fileSystem)));

  for (const { name, kind } of entries) {
    if (VERSION_CONTROL.has(name)) continue;
    const uri = childUri(place.uri, name);
    const child = { uri, real: place.real === place.uri ? uri : childUri(place.real, name) };
    const ignored = rules.ignores(name, kind === 'folder');
    if (kind === 'special') {
      state.found.push({ uri, skip: { reason: 'special-file' } });
    } else if (kind === 'folder') {
      // Git lists files only, so it says the same of a folder without any as of an ignored one.
      if (!ignored || !(await holdsFiles(state, child.real))) await visitFolder(state, child, rules);
      else state.found.push({ uri, skip: { reason: 'ignored', folder: true } });
    } else if (ignored) {
      state.found.push({ uri, skip: { reason: 'ignored' } });
    } else if (kind === 'link') {
      await visitLink(state, child).catch((error: unknown) => {
        state.signal?.throwIfAborted();
        const skip = skipForError(error);
        state.found.push({ uri, skip: skip.reason === 'missing' ? { reason: 'broken-link' } : skip });
      });
    } else {
      state.found.push({ uri });
    }
  }
}

async function visitLink(state: Walk, link: Place): Promise<void> {
  const isFolder = (await state.fileSystem.stat(link.real)).kind === 'folder';
  const target = await state.fileSystem.resolve?.(link.real);
  const skip = (why: Skip): void => {
    state.found.push({ uri: link.uri, skip: isFolder ? { ...why, folder: true } : why });
  };

  if (target === undefined) return skip({ reason: 'link-outside', detail: 'its target is unknown' });
  if (isWithin(link.real, target)) return skip({ reason: 'link-loop' });
  if (!state.bounds.some((bound) => isWithin(target, bound))) return skip({ reason: 'link-outside' });
  if (await isIgnored(state, target, isFolder)) return skip({ reason: 'ignored', detail: 'its target is' });
  if (!isFolder) {
    state.found.push({ uri: link.uri });
  } else if (state.entered.some((folder) => isWithin(target, folder))) {
    skip({ reason: 'link-duplicate' });
  } else {
    state.entered.push(target);
    await visitFolder(state, { uri: link.uri, real: target });
  }
}

/** A link must not bring in what is kept out under its own name. */
async function isIgnored(state: Walk, uri: string, isFolder: boolean): Promise<boolean> {
  if (uri.split('/').some((name) => VERSION_CONTROL.has(name))) return true;
  const rules = await gitRules(parentUri(uri) ?? uri, state);
  return rules?.ignores(baseName(uri), isFolder) ?? true;
}

async function holdsFiles(state: Walk, folder: string): Promise<boolean> {
  const entries = await state.fileSystem.list(folder).catch(() => []);
  if (entries.some(({ kind }) => kind === 'file' || kind === 'link')) return true;
  for (const { name, kind } of entries) {
    if (kind === 'folder' && (await holdsFiles(state, childUri(folder, name)))) return true;
  }
  return false;
}
