import * as z from 'zod/mini';
import type { FlagContext } from '../source';
import { isRange, rangeName } from './commitRange';

/**
 * Which changes count. `working`: all that is not committed. `since`: that too, from where the branch left `ref`; or
 * only those of the commits, if `ref` is a range.
 */
export type GitScope = z.infer<typeof scopeSchema>;

export const scopeSchema = z.lazy(() =>
  z.union([
    z.object({ of: z.enum(['working', 'staged']) }),
    z.object({ of: z.literal('since'), ref: z.string() }),
  ]),
);

/** The key `since` of a saved set's entry. */
export const sinceSchema = z.lazy(() =>
  z
    .string('a git ref that does not start with "-"')
    .check(
      z.regex(/^[^-]/),
      z.describe("The git ref of a branch's diff or of a log, or commits as A..B or A^!."),
    ),
);

export function scopeOfFlags({ staged, since }: FlagContext): GitScope {
  return since === undefined ? { of: staged ? 'staged' : 'working' } : { of: 'since', ref: since };
}

/** The commits that the scope is, if it leaves the working files out. */
export function rangeOf(scope: GitScope): string | undefined {
  return scope.of === 'since' && isRange(scope.ref) ? scope.ref : undefined;
}

/** "uncommitted", "staged", "since main" or "in main..feature". */
export function describeScope(scope: GitScope): string {
  if (scope.of === 'since') return `${isRange(scope.ref) ? 'in' : 'since'} ${rangeName(scope.ref)}`;
  return scope.of === 'working' ? 'uncommitted' : 'staged';
}

/** `folderName` tells apart the picks of several workspace folders. */
export function labelInFolder(label: string, folderName: string | undefined): string {
  return folderName === undefined ? label : `${label} in ${folderName}`;
}
