// The format of `.vscode/context-fit.json`. Its types, its validation and media/sets.schema.json follow from this
// definition; run `npm run generate` after a change. Unknown keys are allowed, with a warning.
// The message of a `refine` is a whole sentence. Any other completes the sentence `"key" must be …`.
// Each schema is lazy, so that start-up does not pay for building it.
import * as z from 'zod/mini';
import { childUri } from '../../../engine/model/uris';
import { SOURCES } from '../registry';
import { setNameSchema } from '../savedSet';
import { countSchema, type SetFormat } from '../source';

export const SETS_FILE = '.vscode/context-fit.json';
export const SETS_VERSION = 1;

/** How each source that a set can hold is written in it. */
const SET_FORMATS = SOURCES.flatMap(({ inSets }) => ('key' in inSets ? inSets : []));

export type SavedSet = z.infer<typeof savedSetSchema>;
export type SavedSets = ReadonlyMap<string, SavedSet>;
export type Choices = z.infer<typeof choices>;
export type PathEntry = z.infer<typeof pathEntry>;
/** An entry of `include` that is an object. Besides these keys it has those of its source. */
export type Member = z.infer<typeof member> & Record<string, unknown>;

/** The same on every system, since the file is shared. Each starts with ^, as the JSON schema joins them. */
const BAD_PATHS = [
  [/^$/, 'is empty; write "." for the whole folder'],
  [/^[^]*\\/, 'has a backslash; separate names with "/"'],
  [/^[^]*\0/, 'has a null character'],
  [/^(\/|[^/]*:)/, 'is not relative to the workspace folder'],
  [/^([^]*\/)?\.\.(\/|$)/, 'has "..", but a set stays inside its workspace folder'],
] as const;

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

const choices = z.lazy(() =>
  z.partial(
    z.object({
      ticked: z.boolean().check(z.describe('False keeps it in the tree but out of the pack.')),
      pinned: z.boolean().check(z.describe('Keeps it whole.')),
      mapOnly: z.boolean().check(z.describe('Leaves its text out.')),
      cap: countSchema.check(z.describe('The most tokens that it keeps, all together.')),
    }),
  ),
);

const pathEntry = z.lazy(() => z.object({ path, ...choices.def.getter().shape }));

const KIND_KEYS = ['path', ...SET_FORMATS.map(({ key }) => key)];
const ENTRY_RULE = `a path, or an object with exactly one of ${KIND_KEYS.join(', ')}`;

/** One object with the keys of all sources, so that the editor can offer them all in an empty entry. */
const member = z.lazy(() => {
  const entries = SET_FORMATS.map(({ entrySchema }) => entrySchema.def.getter());
  const lines = z.string('ranges such as "10-40, 55"').check(
    z.regex(LINES),
    z.meta({
      description: 'Only these lines of the file, such as "10-40, 55".',
      patternErrorMessage: 'Write ranges such as "10-40, 55".',
    }),
  );
  const linesHash = z
    .string()
    .check(
      z.describe('Written when the set is saved, so that loading it can warn if those lines have changed.'),
    );
  const sourceKeys: object = Object.fromEntries(entries.flatMap(({ shape }) => Object.entries(shape)));
  return z.partial(z.object({ path, lines, linesHash, ...sourceKeys, ...choices.def.getter().shape })).check(
    z.refine((entry) => KIND_KEYS.filter((key) => key in entry).length === 1, `An entry is ${ENTRY_RULE}`),
    z.meta({ oneOf: KIND_KEYS.map((key) => ({ required: [key] })) }),
    ...entries.flatMap(({ def }) => (def.checks ?? []) as z.core.$ZodCheck<unknown>[]),
  );
});

export const savedSetSchema = z.lazy(() =>
  z
    .object({
      task: z.optional(z.string().check(z.describe('Becomes the task when the set is loaded.'))),
      prompts: z.optional(
        z.array(z.string()).check(z.describe('The prompts that are chosen when the set is loaded, by id.')),
      ),
      mapOnly: z.optional(z.boolean().check(z.describe('Turns Map Only on when the set is loaded.'))),
      include: z
        .array(z.union([path, member], ENTRY_RULE))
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
        .record(setNameSchema, setSchema, 'an object, with each set under its name')
        .check(z.describe('Each set, under its name.')),
    ),
  });
}

export const SET_KEYS = ['task', 'prompts', 'mapOnly', 'include', 'exclude', 'adjust'] as const;

/** The keys of an entry that are ours. A user may add others. */
export function memberKeys(): string[] {
  return Object.keys(member.def.getter().shape);
}

export function asMember(entry: string | Member): Member {
  return typeof entry === 'string' ? { path: entry } : entry;
}

/** Undefined for a file or folder. */
export function formatOf(entry: Member): SetFormat | undefined {
  return SET_FORMATS.find(({ key }) => key in entry);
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
