import * as z from 'zod/mini';
import { wholeNumber } from '../../../engine/model/validation';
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
  const fields = checked('The argument', 'an object', z.looseObject({}), given);
  const { ref, of: kind = ref === undefined ? undefined : 'since' } = fields;
  const folder = checked('"folder"', "a folder's name", z.optional(z.string()), fields.folder);
  const of = checked(
    '"of"',
    'working, staged or since',
    z.optional(z.enum(['working', 'staged', 'since'])),
    kind,
  );
  const name = z.string().check(z.trim(), z.minLength(1));
  const scope =
    of === 'since' ? { of, ref: checked('"ref"', 'a branch, tag or commit', name, ref) } : of && { of };
  const commits = checked('"commits"', 'a whole number above 0', z.optional(wholeNumber(1)), fields.commits);
  return { folder, scope, commits };
}

function checked<T>(name: string, expected: string, schema: z.ZodMiniType<T>, value: unknown): T {
  const result = schema.safeParse(value);
  if (!result.success) throw new PackError(`${name} must be ${expected}, not ${JSON.stringify(value)}.`);
  return result.data;
}
