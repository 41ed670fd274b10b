import { isAbsolute, sep } from 'node:path';
import type { EngineRuntime } from '../../engine/fit/runtime';
import { roleOf } from '../../engine/languages/roles';
import { filesInOrder, folderTree } from '../../engine/map/folderTree';
import type { Caps, FitSettings } from '../../engine/model/options';
import { childUri, isWithin } from '../../engine/model/uris';
import { safeName } from '../../engine/render/layout';
import { isLeftOut, narrowed, accessScopeOf } from '../../engine/selection/accessScope';
import { pickedUris } from '../../engine/selection/picks';
import type { Selection } from '../../engine/selection/selection';
import type { Item } from '../../engine/text/item';
import type { ToolName } from '../../engine/tools/definitions';
import { quoted, ToolInputError } from '../../engine/tools/toolInputError';
import type { KnownSecrets } from '../documents/secrets/knownSecrets';
import { uriOfPath } from '../platform/disk';
import { realUri } from '../platform/fileSystem';
import { createCheckpoint } from '../platform/yieldToEventLoop';
import { namerFor } from '../sources/files/packPaths';
import { SelectionLoader } from '../sources/selectionLoader';
import { secretValuesAt, withoutKnownSecrets } from '../sources/sharedSecrets';
import type { Input, Loaded, SourceServices } from '../sources/source';

export interface ToolContext {
  readonly services: SourceServices;
  readonly runtime: EngineRuntime;
  readonly signal?: AbortSignal;
}

/** What one call may see. */
export interface Scope extends ToolContext {
  readonly request: ToolRequest;
  /** The roots and the user's picks, less what the user left out. */
  readonly allowed: Selection;
  readonly nameOf: (uri: string) => string;
}

const MAX_SUGGESTIONS = 3;
const MAX_SECRET_SOURCES = 1_000;
const SETTINGS_PATH = /(?:^|\/)\.[^/]*$|(?:\.env|config|settings|secret|credential|compose)[^/]*$/i;

export function scopeOf(request: ToolRequest, context: ToolContext): Scope {
  const { roots } = request.workspace;
  const rootUris = roots.map(({ uri }) => uri);
  const allowed = accessScopeOf(request.selection, rootUris);
  return { ...context, request, allowed, nameOf: namerFor(roots, pickedUris(allowed)) };
}

/** The readable files at the places, in the pack's order. A place without any is a `ToolInputError` that says why. */
export async function filesAt(places: readonly Place[], scope: Scope): Promise<Item[]> {
  const uris = places.flatMap((place) => place.uris);
  const loaded = await loadAt(uris, scope);
  const empty = places.find((place) => !loaded.items.some(({ path }) => containsPath(place.path, path)));
  if (empty) throw new ToolInputError(whyEmpty(empty, loaded, scope));
  return filesInOrder(folderTree(loaded.items));
}

/** Walks the whole workspace, so that every rule applies, but reads only at `uris`. The rest is `unticked`. */
export async function loadAt(
  uris: readonly string[],
  scope: Scope,
): Promise<Loaded & { known: KnownSecrets }> {
  const { services, request, allowed, runtime, signal } = scope;
  const input = { ...request, selection: narrowed(allowed, new Set(uris)), counter: runtime.counter };
  const loaded = await new SelectionLoader(services).load({ ...input, fresh: true, signal });
  const others = uris.length > 0 ? likeliestToHoldSecrets(loaded.unticked, allowed) : [];
  const known = loaded.known.with(await secretValuesAt(others, request.workspace, services.store));
  const items = await withoutKnownSecrets(loaded.items, known, allowed, createCheckpoint(signal));
  return { ...loaded, known, items: await withoutLinksToLeftOut(items, scope) };
}

/** A call for one file must not read a huge workspace. Settings come first, and files near the root. */
function likeliestToHoldSecrets(files: Loaded['unticked'], allowed: Selection): Loaded['unticked'] {
  const rankOf = (path: string): number =>
    path.split('/').length + (SETTINGS_PATH.test(path) ? 0 : roleOf(path) === 'other' ? 100 : 200);
  return files
    .filter(({ uri }) => !isLeftOut(allowed, uri))
    .map((file) => ({ file, rank: rankOf(file.path) }))
    .sort((a, b) => a.rank - b.rank)
    .slice(0, MAX_SECRET_SOURCES)
    .map(({ file }) => file);
}

async function withoutLinksToLeftOut(
  items: readonly Item[],
  { allowed, services }: Scope,
): Promise<readonly Item[]> {
  const real = (uri: string): Promise<string> => realUri(services.fileSystem, uri);
  if (!Object.keys(allowed).some((uri) => isLeftOut(allowed, uri))) return items;
  const bases = await Promise.all(pickedUris(allowed).map(async (uri) => ({ uri, real: await real(uri) })));
  const targets = await Promise.all(items.map(({ document }) => real(document.uri)));
  return items.filter(({ document: { uri }, picked }, index) => {
    const target = targets[index] ?? uri;
    const base = bases.find((candidate) => isWithin(target, candidate.real));
    return picked === true || !base || !isLeftOut(allowed, base.uri + target.slice(base.real.length));
  });
}

function whyEmpty({ path, uris }: Place, { skipped, unticked }: Loaded, { allowed }: Scope): string {
  if (path === '') return 'The workspace has no readable files.';
  if (uris.some((uri) => isLeftOut(allowed, uri)))
    return `The user left ${quoted(path)} out. Do without it, or ask.`;
  const skip = skipped.find((file) => containsPath(file.path, path));
  if (skip)
    return `${quoted(path)} is not available to tools (${skip.reason}). Do without it, or ask the user.`;

  const lastName = (of: string): string => of.slice(of.lastIndexOf('/') + 1).toLowerCase();
  const alike = unticked
    .filter((file) => lastName(file.path) === lastName(path) && !isLeftOut(allowed, file.uri))
    .map((file) => safeName(file.path))
    .sort()
    .slice(0, MAX_SUGGESTIONS);
  const advice =
    alike.length > 0 ? `Did you mean ${alike.join(' or ')}?` : 'Find the path with search or outline.';
  return `No readable file at ${quoted(path)}. ${advice}`;
}

/** What a model's path names. Nothing is looked up: only the walk of the workspace says what is there. */
export interface Place {
  /** As in the pack's map; '' for the whole workspace. */
  readonly path: string;
  readonly uris: readonly string[];
}

export function placeOf(given = '', { allowed, nameOf }: Scope): Place {
  const picks = pickedUris(allowed);
  const text = unquoted(given).replaceAll(sep, '/');
  const outside = new ToolInputError(
    `${quoted(given)} is outside the workspace. Give a path within it, without "..".`,
  );
  if (text.split('/').includes('..')) throw outside;
  const isRooted = isAbsolute(text) && text !== '/';
  if (isRooted && !picks.some((pick) => isWithin(uriOfPath(text), pick))) throw outside;
  const path = normalize(isRooted ? nameOf(uriOfPath(text)) : text);

  const uris = picks.flatMap((pick) => {
    const name = normalize(nameOf(pick));
    if (containsPath(path, name)) return [pick];
    if (!containsPath(name, path)) return [];
    const uri = path.slice(name.length).split('/').filter(Boolean).reduce(childUri, pick);
    // A root inside another one names its files itself.
    return nameOf(uri) === path ? [uri] : [];
  });
  return { path, uris };
}

/** Whether `path` is `folder` or lies below it. */
export function containsPath(folder: string, path: string): boolean {
  return folder === '' || path === folder || path.startsWith(`${folder}/`);
}

function normalize(path: string): string {
  return path
    .split('/')
    .filter((name) => name !== '' && name !== '.')
    .join('/');
}

/** Results show an odd name as a JSON string. */
function unquoted(path: string): string {
  try {
    return path.startsWith('"') ? String(JSON.parse(path)) : path;
  } catch {
    return path;
  }
}

/** Tools read the workspace's roots; the selection adds the user's picks and takes away what is unticked. */
export interface ToolRequest extends Input {
  /** As the model sent it, unchecked. */
  readonly call: { readonly name: string; readonly input: unknown };
  readonly offered: readonly ToolName[];
  /** The budget and the task are the call's own. */
  readonly settings: Omit<FitSettings, 'budget' | 'task'>;
  readonly caps: Caps;
  /** The most that the caller takes in one result of any tool. */
  readonly ceiling: { readonly tokens: number; readonly characters?: number };
}
