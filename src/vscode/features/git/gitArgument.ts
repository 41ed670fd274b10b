import { PackError } from '../../../node/platform/packError';
import type { GitScope } from '../../../node/sources/git/scope';

/** A git command's argument, as a keybinding gives it. The user is asked for what is absent. */
export interface GitArgument {
  /** The name or the URI of a folder of the workspace. */
  readonly folder?: string;
  readonly scope?: GitScope;
  readonly commits?: number;
}

/** A string is a ref, and a number counts commits. Throws `PackError`. */
export function parseGitArgument(given: unknown): GitArgument {
  if (given === undefined || given === null) return {};
  if (typeof given === 'string') return parseGitArgument({ ref: given });
  if (typeof given === 'number') return parseGitArgument({ commits: given });
  if (typeof given !== 'object' || Array.isArray(given))
    throw badArgument('The argument', 'an object', given);

  const {
    folder,
    ref,
    of = ref === undefined ? undefined : 'since',
    commits,
  } = given as Record<string, unknown>;
  if (folder !== undefined && typeof folder !== 'string')
    throw badArgument('"folder"', "a folder's name", folder);
  return {
    folder,
    scope: scopeOf(of, ref),
    commits: commits === undefined ? undefined : positiveInteger('"commits"', commits),
  };
}

function positiveInteger(name: string, value: unknown): number {
  if (typeof value === 'number' && Number.isSafeInteger(value) && value > 0) return value;
  throw badArgument(name, 'a whole number above 0', value);
}

function scopeOf(of: unknown, ref: unknown): GitScope | undefined {
  if (of === undefined) return undefined;
  if (of === 'working' || of === 'staged') return { of };
  if (of !== 'since') throw badArgument('"of"', 'working, staged or since', of);
  if (typeof ref !== 'string' || ref.trim() === '')
    throw badArgument('"ref"', 'a branch, tag or commit', ref);
  return { of, ref: ref.trim() };
}

function badArgument(name: string, expected: string, value: unknown): PackError {
  return new PackError(`${name} must be ${expected}, not ${JSON.stringify(value)}.`);
}
