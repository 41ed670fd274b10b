// A set as it stands in `.vscode/context-fit.json`. docs/sets.md and media/sets.schema.json describe the same.
import { childUri } from '../model/uris';

export const SETS_FILE = '.vscode/context-fit.json';
export const SETS_VERSION = 1;

export interface SavedSet {
  readonly task?: string;
  readonly prompts?: readonly string[];
  readonly mapOnly?: boolean;
  /** The picks. A string is a path. */
  readonly include: readonly (string | Member)[];
  /** Paths that were removed from what is included. */
  readonly exclude?: readonly string[];
  /** Choices about paths that are not picked by name. */
  readonly adjust?: readonly PathEntry[];
}

export type SavedSets = ReadonlyMap<string, SavedSet>;

export interface Choices {
  readonly ticked?: boolean;
  readonly pinned?: boolean;
  readonly mapOnly?: boolean;
  readonly cap?: number;
}

export interface PathEntry extends Choices {
  readonly path: string;
}

/** Exactly one of `MEMBER_KINDS` is present. */
export interface Member extends Choices {
  readonly path?: string;
  /** Such as "10-40, 55". */
  readonly lines?: string;
  readonly set?: string;
  readonly diff?: 'working' | 'staged' | 'branch';
  /** How many commits. */
  readonly log?: number;
  /** The ref of a branch's diff, or of a log. */
  readonly since?: string;
  readonly problems?: true;
}

export const MEMBER_KINDS = ['path', 'set', 'diff', 'log', 'problems'] as const;

/** A set, by the URI of its workspace folder and its name. */
export interface SetRef {
  readonly folder: string;
  readonly name: string;
}

export function setsFileUri(folder: string): string {
  return uriOfSetPath(folder, SETS_FILE);
}

export function uriOfSetPath(folder: string, path: string): string {
  return path
    .split('/')
    .filter((name) => name !== '' && name !== '.')
    .reduce(childUri, folder);
}

/** Why a set cannot hold this path, if so. The rule is the same on every system, since the file is shared. */
export function pathProblem(path: string): string | undefined {
  if (path === '') return 'is empty; write "." for the whole folder';
  if (path.includes('\\')) return 'has a backslash; separate names with "/"';
  if (path.includes('\0')) return 'has a null character';
  if (/^(\/|[^/]*:)/.test(path)) return 'is not relative to the workspace folder';
  if (path.split('/').includes('..')) return 'has "..", but a set stays inside its workspace folder';
  return undefined;
}

export function nameProblem(name: string): string | undefined {
  return /^[^\s\p{Cc}](\P{Cc}{0,78}[^\s\p{Cc}])?$/u.test(name)
    ? undefined
    : "A set's name is one line of 1 to 80 characters, with no space at either end";
}
