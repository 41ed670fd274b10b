import { fstatSync, realpathSync, statSync } from 'node:fs';
import { basename, relative, resolve, sep } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { add, EMPTY_SELECTION, remove, setPinned } from '../engine/selection/selection';
import { isWithin } from '../engine/selection/uris';
import { isOnDisk, pathOfUri, uriOfPath } from '../node/disk';
import { decode } from '../node/read/decode';
import type { Input } from '../node/request';
import { skipForError } from '../node/skip';
import { EXIT_FAILED, Failure, wrongUsage } from './failure';

export interface InputPaths {
  readonly paths: readonly string[];
  readonly pins?: readonly string[];
  /** Files that this run writes, which it must not pack. */
  readonly outputs?: readonly string[];
}

const STANDARD_INPUT = 'input:stdin';

export async function inputsOf(given: InputPaths): Promise<Input> {
  const picks = (given.paths.length > 0 ? given.paths : ['.']).map(existingUri);
  const pins = (given.pins ?? []).map(existingUri);
  const outputs = [...(given.outputs ?? []), ...redirectedOutput()].map((path) => uriOfPath(resolve(path)));
  const selection = remove(setPinned(add(EMPTY_SELECTION, [...picks, ...pins]), pins, true), outputs);

  const root = rootFor(picks);
  const unsaved: Record<string, string> =
    STANDARD_INPUT in selection ? { [STANDARD_INPUT]: await readStandardInput() } : {};
  const roots = [{ uri: root, name: basename(pathOfUri(root)) }];
  return { selection, workspace: { roots, trusted: true, unsaved } };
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

/** The file of `> out.xml`, on systems that tell. */
function redirectedOutput(): string[] {
  try {
    return fstatSync(process.stdout.fd).isFile() ? [realpathSync('/dev/stdout')] : [];
  } catch {
    return [];
  }
}

async function readStandardInput(): Promise<string> {
  const text = decode(await buffer(process.stdin));
  if (text === undefined) throw new Failure('Standard input is binary, not text.', EXIT_FAILED);
  return text;
}
