import * as z from 'zod/mini';
import type { FlagContext } from '../source';

/** Which changes count. `working`: all that is not committed. `since`: that too, from where the branch left `ref`. */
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
    .check(z.regex(/^[^-]/), z.describe("The git ref of a branch's diff, or of a log.")),
);

export function scopeOfFlags({ staged, since }: FlagContext): GitScope {
  return since === undefined ? { of: staged ? 'staged' : 'working' } : { of: 'since', ref: since };
}

/** "uncommitted", "staged" or "since main". */
export function describeScope(scope: GitScope): string {
  if (scope.of === 'since') return `since ${scope.ref}`;
  return scope.of === 'working' ? 'uncommitted' : 'staged';
}

/** `folderName` tells apart the picks of several workspace folders. */
export function labelInFolder(label: string, folderName: string | undefined): string {
  return folderName === undefined ? label : `${label} in ${folderName}`;
}
