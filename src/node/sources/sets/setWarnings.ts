// What has become untrue in a set since it was saved.
import { createHash } from 'node:crypto';
import { safeName } from '../../../engine/render/layout';
import { readTextIfAny } from '../../documents/decode';
import { exists, type FileSystem } from '../../platform/fileSystem';
import { skipIfTooLarge, LIMITS } from '../../platform/limits';
import { createCheckpoint } from '../../platform/yieldToEventLoop';
import { parseLines } from './convert';
import { containedSets } from './edit';
import { loadSet } from './openSets';
import { readSets } from './readSets';
import {
  asMember,
  type Member,
  memberKeys,
  type SavedSet,
  SET_KEYS,
  setsFileUri,
  uriOfSetPath,
} from './schema';

/** By URI, the text that stands in for a file. */
type Unsaved = Readonly<Record<string, string>>;

interface Place {
  readonly folder: string;
  readonly fileSystem: FileSystem;
  readonly unsaved: Unsaved;
}

const MAX_NAMES = 5;
/** Enough to notice a change, and too little to guess a line from. */
const HASH_DIGITS = 4;

/** A sentence for each kind of fault in a set and in the sets that it contains. Throws `PackError` as `loadSet` does. */
export async function setWarnings(
  folder: string,
  name: string,
  fileSystem: FileSystem,
  unsaved: Unsaved = {},
): Promise<string[]> {
  const text = unsaved[setsFileUri(folder)];
  // No file is read for a set that names what it may not.
  await loadSet(folder, name, fileSystem, { unsaved: text });
  const { sets } = await readSets(folder, fileSystem, text);
  const names = new Set([name]);
  const warnings: string[] = [];
  for (const each of names) {
    const set = sets.get(each) ?? { include: [] };
    for (const inner of containedSets(set)) names.add(inner);
    for (const fault of await faultsOf(set, { folder, fileSystem, unsaved }))
      warnings.push(`The set "${each}" ${fault}.`);
  }
  return warnings;
}

/** The set with a hash beside each range of lines, by which `setWarnings` tells that they have moved or changed. */
export async function withLineHashes(set: SavedSet, place: Place): Promise<SavedSet> {
  const include: SavedSet['include'] = [];
  for (const entry of set.include) {
    const linesHash = (await linesOf(asMember(entry), place))?.hash;
    include.push(linesHash === undefined ? entry : { ...asMember(entry), linesHash });
  }
  return { ...set, include };
}

async function faultsOf(set: SavedSet, place: Place): Promise<string[]> {
  const checkpoint = createCheckpoint(undefined);
  const missing = async (entries: readonly Member[]): Promise<string[]> => {
    const paths: string[] = [];
    for (const { path } of entries) {
      await checkpoint();
      if (path !== undefined && !(await exists(place.fileSystem, uriOfSetPath(place.folder, path))))
        paths.push(path);
    }
    return paths;
  };
  const [include, adjust] = [set.include.map(asMember), set.adjust ?? []];
  const keptOut = [...(set.exclude ?? []).map(asMember), ...adjust.filter(({ ticked }) => ticked === false)];
  const changed: string[] = [];
  for (const entry of include) {
    const now = await linesOf(entry, place);
    if (now && (entry.linesHash === undefined ? now.isPastEnd : now.hash !== entry.linesHash))
      changed.push(`${entry.path ?? ''}:${entry.lines ?? ''}`);
  }
  const keys = memberKeys();
  const unknown = [
    ...Object.keys(set).filter((key) => !SET_KEYS.some((known) => known === key)),
    ...[...include, ...adjust].flatMap(Object.keys).filter((key) => !keys.includes(key)),
  ];
  return [
    listed(
      'names what is missing',
      await missing([...include, ...adjust.filter(({ ticked }) => ticked !== false)]),
    ),
    listed('keeps out what is missing, and may have come in under a new name', await missing(keptOut)),
    listed('names lines that have moved or changed since it was saved', changed),
    listed('has keys that are unknown and do nothing', [...new Set(unknown)]),
  ].flat();
}

function listed(fault: string, names: readonly string[]): string[] {
  const more = names.length > MAX_NAMES ? ` and ${names.length - MAX_NAMES} more` : '';
  return names.length > 0 ? [`${fault}: ${names.slice(0, MAX_NAMES).map(safeName).join(', ')}${more}`] : [];
}

/** Undefined for an entry without lines, or whose file cannot be read. Indentation and line ends do not count. */
async function linesOf(
  { path, lines }: Member,
  { folder, fileSystem, unsaved }: Place,
): Promise<{ hash: string; isPastEnd: boolean } | undefined> {
  if (path === undefined || lines === undefined) return undefined;
  const uri = uriOfSetPath(folder, path);
  const stat = await fileSystem.stat(uri).catch(() => undefined);
  if (!stat || skipIfTooLarge(stat.size, LIMITS)) return undefined;
  const all = (unsaved[uri] ?? (await readTextIfAny(fileSystem, uri)))?.split(/\r\n?|\n/);
  if (!all) return undefined;
  const ranges = parseLines(lines);
  const text = ranges
    .flatMap(([first, last]) => all.slice(first - 1, last).map((line) => line.trim()))
    .join('\n');
  const hash = createHash('sha256').update(text).digest('hex').slice(0, HASH_DIGITS);
  return { hash, isPastEnd: ranges.some(([first]) => first > all.length) };
}
