import { existsSync, fstatSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, relative, resolve, sep } from 'node:path';
import { DEFAULT_SKIP_RULES } from '../engine/input/skipRules';
import { isPack } from '../engine/pack/layout';
import {
  add,
  EMPTY_SELECTION,
  remove,
  setAllowedSecrets,
  setMapOnly,
  setPinned,
  type Selection,
} from '../engine/selection/selection';
import { isWithin } from '../engine/selection/uris';
import { isOnDisk, pathOfUri, uriOfPath } from '../node/disk';
import { isKnownEncoding } from '../node/read/decode';
import type { Input } from '../node/request';
import { skipForError } from '../node/skip';
import { wrongUsage } from './failure';
import type { Parsed } from './flags';
import { STANDARD_INPUT } from './standardInput';

/** The flags of every command that reads files. */
export const INPUT_FLAGS = {
  exclude: { type: 'string', multiple: true },
  'no-default-excludes': { type: 'boolean' },
  encoding: { type: 'string' },
  'allow-secret': { type: 'string', multiple: true },
} as const;

export interface InputPaths {
  readonly paths: readonly string[];
  readonly pins?: readonly string[];
  /** Wanted in the map only. */
  readonly outlines?: readonly string[];
  /** Files that this run writes, which it must not pack. */
  readonly outputs?: readonly string[];
}

export function inputsOf(given: InputPaths, flags: Parsed<typeof INPUT_FLAGS>['values']): Input {
  const picks = (given.paths.length > 0 ? given.paths : ['.']).map(existingUri);
  const pins = (given.pins ?? []).map(existingUri);
  const outlines = (given.outlines ?? []).map(existingUri);
  const named = [...picks, ...outlines, ...pins];
  const outputs = [...(given.outputs ?? []), ...redirectedOutput()].map((path) =>
    uriOfPath(underWorkingFolder(resolve(path))),
  );
  for (const output of outputs) if (named.includes(output)) checkOverwrite(pathOfUri(output));
  const chosen = remove(
    setPinned(setMapOnly(add(EMPTY_SELECTION, named), outlines, true), pins, true),
    outputs,
  );
  const selection = (flags['allow-secret'] ?? []).reduce(allowSecret, chosen);

  const { encoding } = flags;
  if (encoding !== undefined && !isKnownEncoding(encoding)) {
    throw wrongUsage(
      `Unknown encoding ${JSON.stringify(encoding)}. Use a name such as shift_jis or windows-1252.`,
    );
  }
  const encodings = encoding === undefined ? {} : Object.fromEntries(named.map((uri) => [uri, encoding]));
  const defaults = flags['no-default-excludes']
    ? { exclude: [], detectGenerated: false }
    : DEFAULT_SKIP_RULES;
  const skipRules = { ...defaults, exclude: [...defaults.exclude, ...(flags.exclude ?? [])] };

  const root = rootFor(picks);
  const roots = [{ uri: root, name: basename(pathOfUri(root)) }];
  return { selection, skipRules, workspace: { roots, trusted: true, unsaved: {}, encodings } };
}

/** For the report and messages: `/`-separated and relative to the working folder. */
export function shownPath({ uri, path }: { readonly uri: string; readonly path: string }): string {
  return isOnDisk(uri) ? relative('.', pathOfUri(uri)).replaceAll(sep, '/') || '.' : path;
}

/** The working folder, unless the one thing to pack is a folder elsewhere. */
function rootFor(picks: readonly string[]): string {
  const workingFolder = uriOfPath(resolve('.'));
  const [only, ...others] = picks.filter(isOnDisk);
  if (only === undefined || others.length > 0 || isWithin(only, workingFolder)) return workingFolder;
  return statSync(pathOfUri(only)).isDirectory() ? only : workingFolder;
}

function existingUri(path: string): string {
  if (path === '-') return STANDARD_INPUT;
  try {
    statSync(path);
  } catch (error) {
    const { reason, detail } = skipForError(error);
    const cause = reason === 'missing' ? 'No such file or folder' : `Cannot open (${detail ?? reason})`;
    throw wrongUsage(`${cause}: ${JSON.stringify(path)}.`);
  }
  return uriOfPath(underWorkingFolder(resolve(path)));
}

/** The working folder is known by its real path, while a shell's `$PWD/a.ts` may go through links. */
function underWorkingFolder(path: string): string {
  const { PWD } = process.env;
  if (PWD === undefined || !isWithin(uriOfPath(path), uriOfPath(PWD))) return path;
  return resolve(realpathSync(PWD), relative(PWD, path));
}

/** A glob may well name the last run's pack, or the empty file of `>`; anything else would be lost. */
function checkOverwrite(path: string): void {
  const text = statSync(path).isFile() ? readFileSync(path, 'utf8') : '';
  if (text !== '' && !isPack(text)) {
    throw wrongUsage(`${JSON.stringify(relative('.', path))} is both an input and an output.`);
  }
}

/** The file of `> out.xml`, on systems that tell. */
function redirectedOutput(): string[] {
  try {
    return fstatSync(process.stdout.fd).isFile() ? [realpathSync('/dev/stdout')] : [];
  } catch {
    return [];
  }
}

/** `place` is a file or folder, or `FILE:LINE` as the summary prints it. */
function allowSecret(selection: Selection, place: string): Selection {
  const [, path, line] = (!existsSync(place) && /^([^]+):(\d+)$/.exec(place)) || [];
  const uri = existingUri(path ?? place);
  const before = selection[uri]?.allowedSecrets ?? [];
  return setAllowedSecrets(
    selection,
    uri,
    line === undefined || before === 'all' ? 'all' : [...before, Number(line)],
  );
}
