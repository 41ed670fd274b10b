// The format of `.vscode/context-fit.json`. Its types, its validation and media/sets.schema.json follow from this
// definition; run `npm run generate` after a change. Unknown keys are allowed everywhere.
// The message of a `refine` is a whole sentence. Any other completes the sentence `"key" must be …`.
// Each schema is lazy, so that start-up does not pay for building it.
import * as z from 'zod/mini';
import { childUri } from '../../../engine/model/uris';

export const SETS_FILE = '.vscode/context-fit.json';
export const SETS_VERSION = 1;
export const MEMBER_KINDS = ['path', 'set', 'diff', 'log', 'problems'] as const;

export type SavedSet = z.infer<typeof savedSetSchema>;
export type SavedSets = ReadonlyMap<string, SavedSet>;
export type Choices = z.infer<typeof choices>;
export type PathEntry = z.infer<typeof pathEntry>;
export type Member = z.infer<typeof member>;

/** A set, by the URI of its workspace folder and its name. */
export interface SetRef {
  readonly folder: string;
  readonly name: string;
}

/** The same on every system, since the file is shared. Each starts with ^, as the JSON schema joins them. */
const BAD_PATHS = [
  [/^$/, 'is empty; write "." for the whole folder'],
  [/^[^]*\\/, 'has a backslash; separate names with "/"'],
  [/^[^]*\0/, 'has a null character'],
  [/^(\/|[^/]*:)/, 'is not relative to the workspace folder'],
  [/^([^]*\/)?\.\.(\/|$)/, 'has "..", but a set stays inside its workspace folder'],
] as const;

const NAME = /^[^\s\p{Cc}](\P{Cc}{0,78}[^\s\p{Cc}])?$/u;
const NAME_RULE = "A set's name is one line of 1 to 80 characters, with no space at either end";
const LINES = /^[1-9]\d{0,8}(-[1-9]\d{0,8})?(, ?[1-9]\d{0,8}(-[1-9]\d{0,8})?)*$/;

const path = z.lazy(() =>
  z.string().check(
    z.refine((text) => !pathProblem(text), {
      error: ({ input }) => `The path ${JSON.stringify(input)} ${pathProblem(input as string)}`,
    }),
    z.meta({
      description:
        'A file or folder, relative to the workspace folder and with "/" between names. It is no glob.',
      pattern: `^(?!${BAD_PATHS.map(([pattern]) => pattern.source).join('|')})`,
      patternErrorMessage:
        'Write a path inside the workspace folder, with "/" between names and without "..".',
    }),
  ),
);

const setName = z.lazy(() =>
  z.string().check(
    z.refine((text) => NAME.test(text), NAME_RULE),
    z.meta({ pattern: NAME.source, patternErrorMessage: `${NAME_RULE}.` }),
  ),
);

const count = z.lazy(() => z.int('a whole number above 0').check(z.minimum(1)));

const choices = z.lazy(() =>
  z.partial(
    z.object({
      ticked: z.boolean().check(z.describe('False keeps it in the tree but out of the pack.')),
      pinned: z.boolean().check(z.describe('Keeps it whole.')),
      mapOnly: z.boolean().check(z.describe('Leaves its text out.')),
      cap: count.check(z.describe('The most tokens that it keeps, all together.')),
    }),
  ),
);

const pathEntry = z.lazy(() => z.object({ path, ...choices.def.getter().shape }));

const member = z.lazy(() =>
  z
    .partial(
      z.object({
        path,
        lines: z.string('ranges such as "10-40, 55"').check(
          z.regex(LINES),
          z.meta({
            description: 'Only these lines of the file, such as "10-40, 55".',
            patternErrorMessage: 'Write ranges such as "10-40, 55".',
          }),
        ),
        set: setName.check(z.describe('Another set of this file. Its files share one part of the budget.')),
        diff: z.enum(['working', 'staged', 'branch']).check(
          z.meta({
            description: 'A diff, as it is at the time.',
            enumDescriptions: [
              'All that is not committed.',
              'What is staged.',
              'All changes since the branch left the ref in "since".',
            ],
          }),
        ),
        log: count.check(z.describe('So many recent commits.')),
        since: z
          .string('a git ref that does not start with "-"')
          .check(z.regex(/^[^-]/), z.describe("The git ref of a branch's diff, or of a log.")),
        problems: z
          .literal(true)
          .check(
            z.describe("The selected files' errors and warnings, when the set is loaded in the editor."),
          ),
        ...choices.def.getter().shape,
      }),
    )
    .check(
      z.refine(
        (entry) => MEMBER_KINDS.filter((kind) => kind in entry).length === 1,
        `An entry is a path, or an object with exactly one of ${MEMBER_KINDS.join(', ')}`,
      ),
      z.refine(({ diff, since }) => diff !== 'branch' || since !== undefined, '"since" is missing'),
      z.meta({
        oneOf: MEMBER_KINDS.map((kind) => ({ required: [kind] })),
        if: { required: ['diff'], properties: { diff: { const: 'branch' } } },
        then: { required: ['since'] },
      }),
    ),
);

export const savedSetSchema = z.lazy(() =>
  z
    .object({
      task: z.optional(z.string().check(z.describe('Becomes the task when the set is loaded.'))),
      prompts: z.optional(
        z.array(z.string()).check(z.describe('The prompts that are chosen when the set is loaded, by id.')),
      ),
      mapOnly: z.optional(z.boolean().check(z.describe('Turns Map Only on when the set is loaded.'))),
      include: z
        .array(z.union([path, member], `a path, or an object with exactly one of ${MEMBER_KINDS.join(', ')}`))
        .check(
          z.describe(
            'Files, folders, other sets, diffs and logs. A folder stands for whatever it holds at the time.',
          ),
        ),
      exclude: z.optional(
        z.array(path).check(z.describe('Files and folders to take out of what is included.')),
      ),
      adjust: z.optional(
        z.array(pathEntry).check(z.describe('Choices about files and folders inside what is included.')),
      ),
    })
    .check(z.meta({ defaultSnippets: [{ label: 'A set', body: { include: ['$1'] } }] })),
);

/** `setSchema` is a parameter because a mistake inside one set must not stop the others. */
export function setsFileSchema(setSchema: z.ZodMiniType): z.ZodMiniType {
  return z.object({
    version: z.literal(SETS_VERSION).check(z.describe('The version of this format.')),
    sets: z.optional(
      z
        .record(setName, setSchema, 'an object, with each set under its name')
        .check(z.describe('Each set, under its name.')),
    ),
  });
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

/** Why a set cannot hold this path, if so. */
export function pathProblem(path: string): string | undefined {
  return BAD_PATHS.find(([pattern]) => pattern.test(path))?.[1];
}

export function nameProblem(name: string): string | undefined {
  return NAME.test(name) ? undefined : NAME_RULE;
}
