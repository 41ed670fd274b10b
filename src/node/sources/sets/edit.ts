// Each function gives the new text of a sets file, changed as little as possible.
import { findNodeAtLocation, getNodeValue, type JSONPath, stripComments } from 'jsonc-parser';
import { isWithin } from '../../../engine/model/uris';
import { picksOf } from '../../../engine/selection/picks';
import { choiceFor, isCovered } from '../../../engine/selection/selection';
import { PackError } from '../../platform/packError';
import { pathIn, selectionOf } from './convert';
import { editChildren, lineEndOf, nodeAt, oneLine, withItems, withValue } from './jsonEdits';
import { cycleError } from './openSets';
import { parseSets, requireValid, setNamed, type SetsFile } from './readSets';
import {
  asMember,
  formatOf,
  type Member,
  memberKeys,
  pathProblem,
  type SavedSet,
  type SavedSets,
  SET_KEYS,
  SETS_VERSION,
  uriOfSetPath,
} from './schema';

type Entry = string | Member;

/** A set of that name is updated entry by entry, so that its comments and unknown keys stay. */
export function withSet(file: SetsFile, name: string, set: SavedSet): string {
  requireValid(file, name);
  const cycle = cycleThrough(new Map([...file.sets, [name, set]]), name);
  if (cycle) throw cycleError(cycle);

  const old = file.sets.get(name);
  if (!old) return withNewSet(file, name, set);
  let { text } = file;
  for (const key of SET_KEYS) {
    const path = ['sets', name, key];
    if (Array.isArray(old[key])) text = withList(text, path, set[key] as readonly Entry[] | undefined);
    else if (old[key] !== set[key]) text = withValue(text, path, set[key]);
  }
  return text;
}

/** The set is also renamed in the sets that contain it. */
export function withSetRenamed(file: SetsFile, name: string, to: string): string {
  if (file.sets.has(to)) throw new PackError(`There is a set "${to}" already.`);
  setNamed(file, name);
  const text = editReferences(file, name, (entry) => withValue(entry, ['set'], to));
  const key = nodeAt(text, ['sets', name])?.parent?.children?.[0];
  return key ? text.slice(0, key.offset) + JSON.stringify(to) + text.slice(key.offset + key.length) : text;
}

/** The set is also taken out of the sets that contain it. */
export function withoutSet(file: SetsFile, name: string): string {
  setNamed(file, name);
  const text = editReferences(file, name, () => undefined);
  return withValue(text, ['sets', name], undefined);
}

/** Follows a file or folder to its new URI in every set. One that leaves the workspace folder keeps its old path. */
export function withPathRenamed(file: SetsFile, from: string, to: string): string {
  const { folder } = file;
  if (!isWithin(from, folder) || !isWithin(to, folder) || pathProblem(pathIn(folder, to))) return file.text;
  const renamed = (entry: Entry): string | undefined => {
    const { path } = asMember(entry);
    const uri = path === undefined ? '' : uriOfSetPath(folder, path);
    return isWithin(uri, from) ? pathIn(folder, to + uri.slice(from.length)) : undefined;
  };
  let { text } = file;
  for (const [name, set] of file.sets) {
    for (const key of ['include', 'exclude', 'adjust'] as const) {
      if (!set[key]?.some(renamed)) continue;
      text = editChildren(text, nodeAt(text, ['sets', name, key]), (child, source) => {
        const path = renamed(getNodeValue(child) as Entry);
        if (path === undefined) return source;
        return child.type === 'string' ? JSON.stringify(path) : withValue(source, ['path'], path);
      });
    }
    text = withMoveKeptOut({ ...file, text }, name, from, to);
  }
  return text;
}

/** What moves out of an excluded or unticked folder, to a place that the set includes, needs an entry of its own. */
function withMoveKeptOut({ folder, text, sets }: SetsFile, name: string, from: string, to: string): string {
  const state = choiceFor(selectionOf(sets.get(name) ?? { include: [] }, folder), from, 'state') ?? 'ticked';
  if (state === 'ticked') return text;
  const set = setNamed(parseSets(folder, text), name);
  const after = selectionOf(set, folder);
  if (!isCovered(to, picksOf(after)) || choiceFor(after, to, 'state') !== 'ticked') return text;
  const path = pathIn(folder, to);
  const [key, entry] =
    state === 'removed' ? (['exclude', path] as const) : (['adjust', { path, ticked: false }] as const);
  return set[key]
    ? withItems(text, ['sets', name, key], [entry])
    : withValue(text, ['sets', name, key], [entry]);
}

function withNewSet({ text, sets }: SetsFile, name: string, set: SavedSet): string {
  if (sets.size > 0 || nodeAt(text, ['sets'])) return withValue(text, ['sets', name], set);
  if (!nodeAt(text, [])) {
    const eol = lineEndOf(text);
    const comments = text.trim() === '' ? '' : text.trimEnd() + eol;
    text = withValue(`${comments}{}${eol}`, ['version'], SETS_VERSION);
  }
  return withValue(text, ['sets'], { [name]: set });
}

/** Edits each `{ "set": name }` in the file. Sets with a mistake are searched too. */
function editReferences(file: SetsFile, name: string, edit: (entry: string) => string | undefined): string {
  let { text } = file;
  for (const outer of file.sets.keys()) {
    if (!file.mistakes.has(outer) && !containedSets(file.sets.get(outer)).includes(name)) continue;
    text = editChildren(text, nodeAt(text, ['sets', outer, 'include']), (entry, source) =>
      findNodeAtLocation(entry, ['set'])?.value === name ? edit(source) : source,
    );
  }
  return text;
}

/** Entries that stay keep their place, and new ones go last. An unwanted list stays, empty, if it has comments. */
function withList(text: string, path: JSONPath, wanted: readonly Entry[] | undefined): string {
  const list = nodeAt(text, path);
  const listSource = list ? text.slice(list.offset, list.offset + list.length) : '';
  if (!wanted && stripComments(listSource) === listSource) return withValue(text, path, undefined);

  const identity = (entry: Entry): unknown => (path.at(-1) === 'prompts' ? entry : identityOf(entry));
  const keys = memberKeys();
  const missing = new Map(wanted?.map((entry) => [identity(entry), entry]));
  const edited = editChildren(text, list, (child, source) => {
    const old = getNodeValue(child) as Entry;
    const id = identity(old);
    const entry = missing.get(id);
    missing.delete(id);
    if (entry === undefined) return undefined;
    if (typeof old === 'string') return typeof entry === 'string' ? source : oneLine(entry);
    const member = asMember(entry);
    const changedKeys = keys.filter((key) => member[key] !== old[key]);
    return changedKeys.reduce((object, key) => withValue(object, [key], member[key]), source);
  });
  return missing.size > 0 ? withItems(edited, path, [...missing.values()]) : edited;
}

/** Equal for two entries that pick the same thing, such as "./src/" and "src". */
function identityOf(entry: Entry): string {
  const member = asMember(entry);
  const format = formatOf(member);
  if (format) return `${format.key} ${format.fromEntry(member, { folder: '', earlier: {} }).label}`;
  return `path ${uriOfSetPath('', member.path ?? '')}`;
}

export function containedSets(set: SavedSet | undefined): string[] {
  return (set?.include ?? [])
    .map(asMember)
    .flatMap(({ set: name }) => (typeof name === 'string' ? name : []));
}

/** The other sets that name this one. */
export function setsContaining(sets: SavedSets, name: string): string[] {
  return [...sets].flatMap(([outer, set]) =>
    outer !== name && containedSets(set).includes(name) ? outer : [],
  );
}

/** The shortest way from a set back to itself, such as a, b, a. */
function cycleThrough(sets: SavedSets, name: string): string[] | undefined {
  const paths = new Map([[name, [name]]]);
  for (const [at, path] of paths) {
    for (const inner of containedSets(sets.get(at))) {
      if (inner === name) return [...path, name];
      if (!paths.has(inner)) paths.set(inner, [...path, inner]);
    }
  }
  return undefined;
}
