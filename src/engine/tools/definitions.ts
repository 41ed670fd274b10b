// Names and arguments are a public contract. Descriptions are short because every chat request carries them.
import * as z from 'zod/mini';

// Small models quote numbers and booleans, and give one string for a list of one. All are accepted.
const wholeNumber = (least: number): z.ZodMiniType<number> =>
  z.pipe(
    z.transform((value) => (typeof value === 'string' ? Number(value) : value)),
    z.int(`must be a whole number, ${least} or more`).check(z.minimum(least)),
  );
const text = z.string('must be a string');
const texts = z.pipe(
  z.transform((value) => [value].flat()),
  z.array(z.string('must be a list of strings')),
);
const flag = z.pipe(
  z.transform((value) => (value === 'true' || value === 'false' ? value === 'true' : value)),
  z.boolean('must be true or false'),
);
const count = wholeNumber(1);
const offset = optional(wholeNumber(0));

export const TOOLS = {
  search: {
    title: 'Search Files',
    description:
      "Find a symbol's definitions and uses, a string, a file name, or code by words. Counts exact hits apart from related ones.",
    input: z.strictObject({
      query: text,
      path: optional(text, 'Folder, file or glob'),
      regex: optional(flag, 'query is a regular expression'),
      offset,
    }),
  },
  outline: {
    title: 'Outline a File or Folder',
    description:
      "List a file's symbols with their lines, or the files of a folder or glob. Default: the workspace.",
    input: z.strictObject({ path: optional(text), symbol: optional(text, 'Only its members'), offset }),
  },
  read: {
    title: 'Read a File',
    description:
      'Read a workspace file, a range of its lines or one symbol, with line numbers. A symbol needs no path.',
    input: z.strictObject({
      path: optional(text),
      startLine: optional(count),
      endLine: optional(count),
      symbol: optional(text, 'name or Class.method'),
      budget: optional(count, 'Most tokens'),
      offset,
    }),
  },
  diff: {
    title: 'Show Changes',
    description: "List the files changed since a git commit, or with path, show one file's diff.",
    input: z.strictObject({
      path: optional(text),
      ref: optional(text, 'Default: HEAD. Or A..B, or A^! for one commit'),
      offset,
    }),
  },
  pack: {
    title: 'Pack Files for a Task',
    description:
      'Fit many workspace files into a token budget: a map, the code that the task needs, and the gist of the rest, with every cut marked. A good first call in unfamiliar code.',
    input: z.strictObject({
      paths: optional(texts, 'Files, folders and globs. Default: the workspace'),
      task: optional(text, 'The question or goal'),
      budget: optional(count, 'Most tokens of the whole pack. Default: 8000'),
      offset,
    }),
  },
};

export type ToolName = keyof typeof TOOLS;

/** Our own chat has no use for `pack`, since its context is already a pack. */
export const CHAT_TOOLS: readonly ToolName[] = ['search', 'outline', 'read', 'diff'];
export const AGENT_TOOLS: readonly ToolName[] = [...CHAT_TOOLS, 'pack'];

type PropertySchema = Readonly<{ type: string; items?: { type: string }; description?: string }>;

interface ToolListing {
  readonly name: ToolName;
  readonly description: string;
  readonly inputSchema: {
    readonly type: 'object';
    readonly properties: Record<string, PropertySchema>;
    readonly required?: string[];
  };
}

/** The tool as a model sees it. Its JSON schema has only types and descriptions, which saves tokens. */
export function listingOf(name: ToolName): ToolListing {
  const { description, input } = TOOLS[name];
  const json = z.toJSONSchema(input);
  const properties = Object.entries(json.properties ?? {}).map(
    ([key, property]): [string, PropertySchema] => {
      const { type, items, description } = property as PropertySchema;
      return [key, { type, ...(items && { items }), ...(description && { description }) }];
    },
  );
  const { required } = json;
  return {
    name,
    description,
    inputSchema: {
      type: 'object',
      properties: Object.fromEntries(properties),
      ...(required && { required }),
    },
  };
}

/** In VS Code, the tools of all extensions share one space of names. */
export function editorName(name: ToolName): string {
  return `contextFit_${name}`;
}

function optional<T extends z.ZodMiniType>(schema: T, description?: string): z.ZodMiniOptional<T> {
  return description ? z.optional(schema).check(z.describe(description)) : z.optional(schema);
}
