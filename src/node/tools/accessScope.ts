import { isAbsolute, sep } from 'node:path';
import type { EngineRuntime } from '../../engine/fit/runtime';
import { filesInOrder, folderTree } from '../../engine/map/folderTree';
import type { Caps, FitSettings } from '../../engine/model/options';
import { isWithin, uriBelow } from '../../engine/model/uris';
import { safeName } from '../../engine/render/layout';
import { accessScopeOf, isLeftOut } from '../../engine/selection/accessScope';
import { pickedUris } from '../../engine/selection/picks';
import { isCovered, type Selection } from '../../engine/selection/selection';
import type { Item } from '../../engine/text/item';
import type { ToolName } from '../../engine/tools/definitions';
import { quoted, ToolInputError } from '../../engine/tools/toolInputError';
import type { KnownSecrets } from '../documents/secrets/knownSecrets';
import { uriOfPath } from '../platform/disk';
import { realUri } from '../platform/fileSystem';
import { PackError } from '../platform/packError';
import { createCheckpoint } from '../platform/yieldToEventLoop';
import { FileLoader } from '../sources/files/fileLoader';
import { globTest } from '../sources/files/findFiles';
import { namerFor } from '../sources/files/packPaths';
import { ResolvedSelection } from '../sources/files/resolvedSelection';
import { SelectionLoader } from '../sources/selectionLoader';
import { SharedSecrets } from '../sources/sharedSecrets';
import type { Input, Loaded, LoadRequest, SourceServices } from '../sources/source';
import { createTimeLimit } from './timeLimit';
import type { WorkspaceListing } from './workspaceListing';

export interface ToolContext {
  readonly services: SourceServices;
  readonly listing: WorkspaceListing;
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
const GLOB = /[*?{[]|^!/;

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

/** Lists the whole workspace, so that every rule applies, but reads only at `uris`. The rest is `unticked`. */
export async function loadAt(
  uris: readonly string[],
  scope: Scope,
): Promise<Loaded & { known: KnownSecrets }> {
  const { services, listing, request, allowed, runtime, signal } = scope;
  const input = { ...request, selection: allowed, counter: runtime.counter, fresh: true, signal };
  const files = new PartLoader(uris, scope);
  const loaded = await new SelectionLoader(services, files).load(input);
  const { whole } = files;
  const isPart = whole && uris.length > 0 && loaded.unticked.length > whole.unticked.length;
  const known = isPart
    ? loaded.known.with(await listing.secretValues(whole, request.workspace))
    : loaded.known;
  const items = isPart
    ? await new SharedSecrets().redact(loaded.items, known, allowed, createCheckpoint(signal))
    : loaded.items;
  return { ...loaded, known, items: await withoutLinksToLeftOut(items, scope) };
}

/** Loads the files at `uris`, of those that the workspace's listing has. */
class PartLoader extends FileLoader {
  whole?: ResolvedSelection;

  constructor(
    private readonly uris: readonly string[],
    private readonly scope: Scope,
  ) {
    super(scope.services);
  }

  override async resolve(input: Input, { signal }: Pick<LoadRequest, 'signal'>): Promise<ResolvedSelection> {
    const whole = (this.whole = await this.scope.listing.of(input, signal));
    const places = new Set(this.uris);
    const only = places.size === 1 ? this.uris[0] : undefined;
    const part = new ResolvedSelection(input);
    for (const file of whole.skipped) part.skipped.push(file);
    for (const file of whole.unticked) part.unticked.push(file);
    for (const file of whole.wanted) {
      // A copy, since loading leaves the text on it, and only the store may hold texts between calls.
      if (only === undefined ? isCovered(file.uri, places) : isWithin(file.uri, only))
        part.wanted.push({ ...file });
      else part.unticked.push(file);
    }
    return part;
  }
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

function whyEmpty({ path, uris, glob }: Place, { skipped, unticked }: Loaded, { allowed }: Scope): string {
  if (glob !== undefined) return noMatch(glob);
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
  /** The glob that `uris` match. `path` is then the workspace's. */
  readonly glob?: string;
}

/** Like `placeOf`, but a path that names nothing and has the form of a glob stands for the files that match it. */
export async function placeOrGlob(given: string | undefined, scope: Scope): Promise<Place> {
  const place = placeOf(given, scope);
  if (given === undefined || !GLOB.test(place.path)) return place;
  const { unticked, skipped } = await loadAt([], scope);
  if ([...unticked, ...skipped].some(({ path }) => containsPath(place.path, path))) return place;
  const files = unticked.filter(({ uri }) => !isLeftOut(scope.allowed, uri));
  // Without a slash, a glob matches at any depth.
  const isAnchored = isAbsolute(given) || /^\.[/\\]/.test(given);
  try {
    const matches = globTest([isAnchored ? `./${place.path}` : place.path], files);
    const uris = createTimeLimit()(() => files.filter(({ path }) => matches(path)).map(({ uri }) => uri));
    if (uris.length > 0) return { path: '', uris, glob: given };
  } catch (error) {
    throw error instanceof PackError ? new ToolInputError(error.message) : error;
  }
  throw new ToolInputError(noMatch(given));
}

function noMatch(glob: string): string {
  return `No readable file matches ${quoted(glob)}. A glob with a slash starts at the workspace, as in src/**/*.ts.`;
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
    const uri = uriBelow(pick, path.slice(name.length));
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
