import type { Checkpoint } from '../../../engine/model/checkpoint';
import { installedFolderSkip, type SkipRules } from '../../../engine/model/skipRules';
import { baseName, childUri, isWithin, parentUri } from '../../../engine/model/uris';
import { type Entry, realUri, type Skip, skipForError } from '../../platform/fileSystem';
import { checkFileCount, type Limits } from '../../platform/limits';
import { checkDepth, MAX_DEPTH } from './depth';
import { type GitContext, gitRules, ignoreFileRules } from './gitRules';
import type { IgnoreRules } from './ignoreRules';
import { type ExcludeContext, excludeRules } from './pathFilter';

/** A file to read, or a file or folder that stays out. */
export interface Found {
  readonly uri: string;
  readonly skip?: Skip;
  /** Where it leads, if it is a link or lies in a linked folder. */
  readonly target?: string;
}

export interface WalkContext extends GitContext, ExcludeContext, SkipRules {
  /** Taken out of the selection, so not worth a visit. */
  readonly removed: ReadonlySet<string>;
  readonly limits: Limits;
  readonly checkpoint: Checkpoint;
}

interface Walk extends WalkContext {
  readonly found: Found[];
  /** Where depth is counted from: the roots and the pick, as the user sees them. */
  readonly tops: readonly string[];
  /** Where a link may lead: the roots and the picked folder, with their own links followed. */
  readonly linkRoots: readonly string[];
  /** The picked folder and each linked folder that was followed. */
  readonly entered: string[];
}

/** Behind a link, `uri` is the name that the user sees and `real` the link's target. */
interface Place {
  readonly uri: string;
  readonly real: string;
}

interface Rules {
  readonly git: IgnoreRules;
  readonly own: IgnoreRules;
}

export const VERSION_CONTROL = new Set(['.git', '.hg', '.svn', '.jj']);

/** Everything that a pick stands for. What was picked by name is never ignored, only what lies in it. */
export async function walk(pick: string, context: WalkContext): Promise<Found[]> {
  const { fileSystem } = context;
  const stat = await fileSystem.stat(pick).catch(() => undefined);
  const real = await realUri(fileSystem, pick);
  // If it is no file either, reading it will say what is wrong.
  if (stat?.kind !== 'folder') return [{ uri: pick, target: real }];

  const roots = await Promise.all(context.roots.map((root) => realUri(fileSystem, root)));
  const tops = [...context.roots, pick];
  const state: Walk = { ...context, roots, tops, found: [], linkRoots: [real, ...roots], entered: [real] };
  await visitFolder(state, { uri: pick, real });
  return state.found;
}

/** Without `outer`, the rules of the folder above, this folder's rules are looked up afresh. */
async function visitFolder(state: Walk, place: Place, outer?: Rules): Promise<void> {
  await state.checkpoint();
  checkDepth(place.uri, state.tops);
  let entries: Entry[];
  try {
    entries = await state.fileSystem.list(place.real);
  } catch (error) {
    state.found.push({ uri: place.uri, skip: { ...skipForError(error), folder: true } });
    return;
  }

  const installed = outer && state.detectGenerated && installedFolderSkip(baseName(place.uri), entries);
  if (installed) {
    state.found.push({ uri: place.uri, skip: { ...installed, folder: true } });
    return;
  }

  const rules = await rulesIn(state, place.real, entries, outer);
  const isBehindLink = !isWithin(place.real, state.entered[0] ?? '');
  for (const { name, kind } of entries) {
    const uri = childUri(place.uri, name);
    if (VERSION_CONTROL.has(name) || state.removed.has(uri)) continue;
    const child = { uri, real: place.real === place.uri ? uri : childUri(place.real, name) };
    const isFolder = kind === 'folder';
    let ignored = rules.git.verdict(name, isFolder);
    // Git lists files only, so it says the same of a folder without any as of an ignored one.
    if (ignored && isFolder && !(await holdsFiles(state, child.real))) ignored = undefined;
    const skip =
      kind === 'special'
        ? { reason: 'special-file' as const }
        : (ignored ?? rules.own.verdict(name, isFolder));

    if (skip) state.found.push({ uri, skip: isFolder ? { ...skip, folder: true } : skip });
    else if (isFolder) await visitFolder(state, child, rules);
    else if (kind === 'link') await visitLink(state, child);
    else state.found.push(isBehindLink ? { uri, target: child.real } : { uri });
  }
  checkFileCount(state.found.length, state.limits);
}

/** A submodule or a nested repository starts git's rules anew. */
async function rulesIn(state: Walk, folder: string, entries: Entry[], outer?: Rules): Promise<Rules> {
  const name = baseName(folder);
  const git =
    outer && !entries.some((entry) => entry.name === '.git')
      ? await outer.git.enter(name, entries)
      : ((await gitRules(folder, state)) ?? (await ignoreFileRules(folder, state.fileSystem)));
  const own = outer ? await outer.own.enter(name, entries) : await excludeRules(folder, state.exclude, state);
  return { git, own };
}

async function visitLink(state: Walk, link: Place): Promise<void> {
  let isFolder: boolean;
  let target: string | undefined;
  try {
    isFolder = (await state.fileSystem.stat(link.real)).kind === 'folder';
    target = await state.fileSystem.resolve?.(link.real);
  } catch (error) {
    const skip = skipForError(error);
    state.found.push({ uri: link.uri, skip: skip.reason === 'missing' ? { reason: 'broken-link' } : skip });
    return;
  }
  const skip = (why: Skip): void => {
    state.found.push({ uri: link.uri, skip: isFolder ? { ...why, folder: true } : why });
  };

  if (target === undefined) return skip({ reason: 'link-outside', detail: 'its target is unknown' });
  if (isWithin(link.real, target)) return skip({ reason: 'link-loop' });
  if (!state.linkRoots.some((root) => isWithin(target, root))) return skip({ reason: 'link-outside' });
  const keptOut = await verdictOnTarget(state, target, isFolder);
  if (keptOut) return skip({ reason: keptOut.reason, detail: 'by its target' });
  if (!isFolder) {
    state.found.push({ uri: link.uri, target });
  } else if (state.entered.some((folder) => isWithin(target, folder))) {
    skip({ reason: 'link-duplicate' });
  } else {
    state.entered.push(target);
    await visitFolder(state, { uri: link.uri, real: target });
  }
}

/** A link must not bring in what is kept out under its own name. */
async function verdictOnTarget(state: Walk, target: string, isFolder: boolean): Promise<Skip | undefined> {
  const folder = parentUri(target) ?? target;
  const git = await gitRules(folder, state);
  if (!git || target.split('/').some((name) => VERSION_CONTROL.has(name))) return { reason: 'ignored' };
  let verdict = git.verdict(baseName(target), isFolder);
  for (let at = target; !verdict && !state.linkRoots.includes(at); at = parentUri(at) ?? at) {
    const own = await excludeRules(parentUri(at) ?? at, state.exclude, state);
    verdict = own.verdict(baseName(at), isFolder || at !== target);
  }
  return verdict;
}

async function holdsFiles(state: Walk, folder: string, depth = 0): Promise<boolean> {
  if (depth > MAX_DEPTH) return false;
  const entries = await state.fileSystem.list(folder).catch(() => []);
  if (entries.some(({ kind }) => kind === 'file' || kind === 'link')) return true;
  for (const { name, kind } of entries) {
    if (kind === 'folder' && (await holdsFiles(state, childUri(folder, name), depth + 1))) return true;
  }
  return false;
}
