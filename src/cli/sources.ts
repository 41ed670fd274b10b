import { readFileSync } from 'node:fs';
import { isTrace } from '../engine/citations/citations';
import { unresolvedPaths } from '../engine/citations/mentionedFiles';
import { plainLog } from '../engine/citations/plainLog';
import { plural } from '../engine/model/numbers';
import { baseName } from '../engine/model/uris';
import { safeName } from '../engine/render/layout';
import { addDiff, addLog } from '../engine/selection/gitPicks';
import type { GitScope } from '../engine/selection/origin';
import { pickedUris } from '../engine/selection/picks';
import { add, addOrigin, type Selection } from '../engine/selection/selection';
import { decode } from '../node/documents/decode';
import type { Packer } from '../node/packer/packer';
import { describeBytes, LIMITS } from '../node/platform/limits';
import type { FileQuery, FoundFile } from '../node/sources/files/findFiles';
import { changedFiles } from '../node/sources/git/changedFiles';
import { addSet } from '../node/sources/savedSet';
import { loadSet } from '../node/sources/sets/loadSet';
import type { Input } from '../node/sources/source';
import { EXIT_FAILED, Failure, wrongUsage } from './failure';
import type { Parsed } from './flags';
import { addPicks } from './inputs';
import { tell } from './output';
import { existingUri, isFolder } from './paths';
import { listLine } from './readingNotes';
import { FILE_SYSTEM } from './standardInput';

/** The flags that add to the selection in other ways than by path. */
export const SOURCE_FLAGS = {
  include: { type: 'string', multiple: true },
  'files-from': { type: 'string', multiple: true },
  log: { type: 'string', multiple: true },
  changed: { type: 'boolean' },
  diff: { type: 'boolean' },
  staged: { type: 'boolean' },
  since: { type: 'string' },
  commits: { type: 'string' },
  set: { type: 'string', multiple: true },
} as const;

type Values = Parsed<typeof SOURCE_FLAGS>['values'];

export interface Sourced {
  readonly selection: Selection;
  /** Those of a saved set that is packed by itself. */
  readonly task?: string;
  readonly prompts?: readonly string[];
  readonly mapOnly?: boolean;
}

export function sourcesIn(values: Values): string[] {
  return Object.keys(SOURCE_FLAGS).filter((flag) => flag in values);
}

/** The input's selection with all that the flags add. */
export async function withSources(input: Input, values: Values, packer: Packer): Promise<Sourced> {
  const root = input.workspace.roots[0]?.uri ?? '';
  const { set: sets = [], include } = values;
  const picks = pickedUris(input.selection);
  if (sets[0] !== undefined && sets.length === 1 && picks.length === 0 && sourcesIn(values).length === 1) {
    const loaded = await loadSet(root, sets[0], FILE_SYSTEM);
    return { ...loaded, selection: mergeRules(loaded.selection, input.selection) };
  }

  const find = (folders: readonly string[], query: FileQuery): Promise<FoundFile[]> =>
    packer.find({ ...input, selection: add({}, folders), query });
  let { selection } = input;
  if (include) {
    const folders = picks.filter(isFolder);
    const found = await find(folders.length > 0 ? folders : [root], { globs: include });
    const globs = include.map((glob) => JSON.stringify(glob)).join(' or ');
    if (found.length === 0) throw new Failure(`No file matches --include ${globs}.`, EXIT_FAILED);
    selection = addPicks(unpicked(selection, folders), found);
  }
  for (const path of values['files-from'] ?? []) {
    const text = await textOf(path);
    const found = await find([root], { mentionedIn: text });
    // Beside other sources that is no failure, as when the same output is also the log.
    if (found.length === 0) tell([`--files-from ${JSON.stringify(path)} names no file of this folder.`]);
    selection = addPicks(selection, found);
    // A trace names many files that are nobody's business here.
    if (!isTrace(text)) tell(listLine('Not found', unresolvedPaths(text, found).map(safeName)));
  }
  for (const path of values.log ?? []) {
    const text = plainLog(await textOf(path));
    selection = addOrigin(selection, baseName(existingUri(path)), { kind: 'text', text });
  }
  for (const name of sets) selection = addSet(selection, root, name);
  return { selection: await withGit({ ...input, selection }, root, values) };
}

async function withGit(input: Input, root: string, values: Values): Promise<Selection> {
  const { staged, since, diff } = values;
  if (staged && since !== undefined) throw wrongUsage('Give --staged or --since, not both.');
  const scope: GitScope =
    since === undefined ? { of: staged ? 'staged' : 'working' } : { of: 'since', ref: since };
  const commits = commitCount(values.commits);
  let { selection } = input;
  if (values.changed || (scope.of !== 'working' && !diff && commits === undefined)) {
    const options = { trusted: true, fileSystem: FILE_SYSTEM, skipRules: input.skipRules };
    const { uris, leftOut } = await changedFiles(root, scope, options);
    selection = add(selection, uris);
    if (leftOut > 0) tell([`Left out ${plural(leftOut, 'changed file')} that the skip rules exclude.`]);
    if (uris.length === 0) tell(['No file has changed.']);
  }
  if (diff) selection = addDiff(selection, root, scope);
  if (commits !== undefined) selection = addLog(selection, root, { commits, since });
  return selection;
}

function commitCount(value: string | undefined): number | undefined {
  if (value === undefined) return undefined;
  if (/^[1-9]\d{0,5}$/.test(value)) return Number(value);
  throw wrongUsage(`--commits must be a positive whole number, not ${JSON.stringify(value)}.`);
}

async function textOf(path: string): Promise<string> {
  const uri = existingUri(path);
  const { kind, size } = await FILE_SYSTEM.stat(uri);
  if (kind === 'folder') throw wrongUsage(`${JSON.stringify(path)} is a folder, not a text.`);
  if (size > LIMITS.fileBytes) {
    throw wrongUsage(`${JSON.stringify(path)} is over the limit of ${describeBytes(LIMITS.fileBytes)}.`);
  }
  // Not through the file system, which would not wait for a pipe such as `<(npm test)`.
  const decoded = decode(path === '-' ? await FILE_SYSTEM.read(uri) : readFileSync(path));
  if (!decoded) throw wrongUsage(`${JSON.stringify(path)} is not text.`);
  return decoded.text;
}

function unpicked(selection: Selection, folders: readonly string[]): Selection {
  return {
    ...selection,
    ...Object.fromEntries(folders.map((uri) => [uri, { ...selection[uri], picked: undefined }])),
  };
}

function mergeRules(base: Selection, over: Selection): Selection {
  return {
    ...base,
    ...Object.fromEntries(Object.entries(over).map(([uri, rule]) => [uri, { ...base[uri], ...rule }])),
  };
}
