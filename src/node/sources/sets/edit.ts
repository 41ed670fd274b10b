// Each function gives a file's new text, changed as little as possible.
import { findNodeAtLocation, getNodeValue, type Node } from 'jsonc-parser';
import { cycleThrough } from '../../../engine/sets/references';
import { type Member, MEMBER_KINDS, type SavedSet, SETS_VERSION } from '../../../engine/sets/savedSet';
import { Refusal } from '../../platform/packError';
import { JsonEdits } from './jsonEdits';
import { cycleRefusal } from './openSet';
import { requireSound, type SetsFile, treeOf } from './parse';
import { setNamed } from './readSets';

const SET_KEYS = ['task', 'prompts', 'mapOnly', 'include', 'exclude', 'adjust'];
const ENTRY_KEYS = [...MEMBER_KINDS, 'lines', 'since', 'ticked', 'pinned', 'mapOnly', 'cap'];

/** A set of that name is updated entry by entry, so that its comments and unknown keys stay. */
export function withSet(file: SetsFile, name: string, set: SavedSet): string {
  requireSound(file, name);
  const { text, sets } = file;
  const cycle = cycleThrough(new Map([...sets, [name, set]]), name);
  if (cycle) throw cycleRefusal(cycle);

  const edits = new JsonEdits(text);
  const root = treeOf(text);
  if (!root) {
    const comments = text.trim() === '' ? '' : text.trimEnd() + edits.eol;
    return comments + edits.format({ version: SETS_VERSION, sets: { [name]: set } }) + edits.eol;
  }
  const all = findNodeAtLocation(root, ['sets']);
  const old = findNodeAtLocation(root, ['sets', name]);
  if (old) updateObject(edits, old, { ...set }, SET_KEYS);
  else if (all) edits.changeChildren(all, { append: [[name, set]] });
  else edits.changeChildren(root, { append: [['sets', { [name]: set }]] });
  return edits.result();
}

export function withSetRenamed(file: SetsFile, name: string, to: string): string {
  if (file.sets.has(to)) throw new Refusal(`There is a set "${to}" already.`);
  const { edits, property, others } = locate(file, name);
  for (const key of property.children?.slice(0, 1) ?? []) edits.replace(key, to);
  for (const set of [property, ...others]) {
    for (const reference of referencesIn(set, name)) edits.replace(reference, to);
  }
  return edits.result();
}

/** It is also taken out of the sets that contain it. */
export function withoutSet(file: SetsFile, name: string): string {
  const { edits, all, property, others } = locate(file, name);
  edits.changeChildren(all, { remove: new Set([property]) });
  for (const set of others) {
    const entries = referencesIn(set, name).flatMap((reference) => reference.parent?.parent ?? []);
    if (entries[0]?.parent) edits.changeChildren(entries[0].parent, { remove: new Set(entries) });
  }
  return edits.result();
}

function locate(
  file: SetsFile,
  name: string,
): { edits: JsonEdits; all: Node; property: Node; others: Node[] } {
  setNamed(file, name);
  const root = treeOf(file.text);
  const property = root && findNodeAtLocation(root, ['sets', name])?.parent;
  if (!property?.parent) throw new Error(`The set "${name}" was parsed, but has no place in the text.`);
  const others = property.parent.children?.filter((other) => other !== property) ?? [];
  return { edits: new JsonEdits(file.text), all: property.parent, property, others };
}

function referencesIn(property: Node, name: string): Node[] {
  const set = property.children?.[1];
  const entries = (set && findNodeAtLocation(set, ['include'])?.children) ?? [];
  return entries
    .flatMap((entry) => findNodeAtLocation(entry, ['set']) ?? [])
    .filter(({ value }) => value === name);
}

function updateObject(
  edits: JsonEdits,
  node: Node,
  wanted: Record<string, unknown>,
  keys: readonly string[],
): void {
  const remove = new Set<Node>();
  const append: [string, unknown][] = [];
  for (const key of keys) {
    const [old, value] = [findNodeAtLocation(node, [key]), wanted[key]];
    if (!old?.parent) {
      if (value !== undefined) append.push([key, value]);
    } else if (old.type === 'array' && (value !== undefined || edits.hasComments(old))) {
      updateList(edits, old, (value ?? []) as readonly (string | Member)[], key !== 'prompts');
    } else if (value === undefined) {
      remove.add(old.parent);
    } else if (value !== old.value) {
      edits.replace(old, value);
    }
  }
  edits.changeChildren(node, { remove, append });
}

function updateList(
  edits: JsonEdits,
  node: Node,
  wanted: readonly (string | Member)[],
  ofPaths: boolean,
): void {
  const identity = (entry: string | Member): unknown => (ofPaths ? identityOf(entry) : entry);
  const missing = new Map(wanted.map((entry) => [identity(entry), entry]));
  const remove = new Set<Node>();
  for (const child of node.children ?? []) {
    const old = getNodeValue(child) as string | Member;
    const entry = missing.get(identity(old));
    missing.delete(identity(old));
    if (entry === undefined) remove.add(child);
    else if (typeof old === 'object') updateObject(edits, child, asObject(entry), ENTRY_KEYS);
    else if (typeof entry === 'object') edits.replace(child, entry);
  }
  edits.changeChildren(node, { remove, append: [...missing.values()] });
}

function asObject(entry: string | Member): Record<string, unknown> {
  return typeof entry === 'string' ? { path: entry } : { ...entry };
}

/** "./src/" and "src" are one entry. */
function identityOf(entry: string | Member): string {
  const { path, set, diff, log, since }: Member = typeof entry === 'string' ? { path: entry } : entry;
  const names = path?.split('/').filter((name) => name !== '' && name !== '.');
  return JSON.stringify(names ? { names } : { set, diff, since, isLog: log !== undefined });
}
