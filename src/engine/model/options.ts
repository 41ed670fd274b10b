// An option is one entry below. Its type, its validation, its flag and its setting follow from the entry; after a
// change, `npm run generate` updates package.json and docs/reference.md.
import * as z from 'zod/mini';
import type { Tokenizer } from './tokenizer';
import { oneOf, text, trueOrFalse, wholeNumber } from './validation';

export interface Option {
  /** The valid values, and the default if there is one. */
  readonly schema: z.ZodMiniType;
  /** For the Settings editor, `--help` and the docs. */
  readonly description: string;
  /** What each value of an enum does. */
  readonly choices?: Readonly<Record<string, string>>;
  /** The key of its setting, after `contextFit.`. Without one, it is only a flag. */
  readonly setting?: string;
  /** What the flag takes; a switch has none. `tokens` is a whole number that may be typed as 8k. */
  readonly valueName?: 'text' | 'name' | 'number' | 'tokens';
}

/** By name. The flag is the name in kebab case, after `no-` for a switch that is on by default. */
export type Options = Readonly<Record<string, Option>>;

export type OptionValues<T extends Options> = Readonly<
  z.output<z.ZodMiniObject<{ [Name in keyof T]: T[Name]['schema'] }>>
>;

export const FORMATS = ['xml', 'markdown'] as const;
export const STRATEGIES = ['progressive', 'level'] as const;

/** The options of a pack. The engine reads them from `FitSettings`. */
export const PACK_OPTIONS = {
  task: {
    schema: z.optional(text),
    description: 'Your question. The code that it needs is kept first.',
    valueName: 'text',
  },
  instructions: { schema: z.optional(text), description: 'Instructions of your own.', valueName: 'text' },
  mapOnly: {
    schema: z.optional(trueOrFalse),
    description: "Pack only the map, with each file's symbols and their lines, and what is pinned.",
  },
  workspaceMap: {
    schema: z._default(trueOrFalse, false),
    description:
      'Also name the files of the workspace that are not selected, in up to 5% of the budget. What is ignored, unticked or removed is never named.',
    setting: 'workspaceMap',
  },
  format: {
    schema: z._default(oneOf(FORMATS), 'xml'),
    description: 'How the files are set off from each other in the pack, the text that you copy or send.',
    choices: {
      xml: "Tags around each file's unescaped text.",
      markdown: 'A heading and a code fence for each file.',
    },
    setting: 'format',
    valueName: 'name',
  },
  lineNumbers: {
    schema: z._default(trueOrFalse, false),
    description:
      'Start each line with its number in the file. The numbers count against the budget. The Review prompt turns this on.',
    setting: 'lineNumbers',
  },
  strategy: {
    schema: z._default(oneOf(STRATEGIES), 'progressive'),
    description: 'How cuts are shared among the files when the selection exceeds the budget.',
    choices: {
      progressive: 'Small files stay whole, and large ones are cut in proportion to their size.',
      level: 'Every file above one common size is cut to that size.',
    },
    setting: 'strategy',
    valueName: 'name',
  },
  smallItemTokens: {
    schema: z._default(wholeNumber(0), 1_000),
    description:
      'Under the progressive strategy, files up to this many tokens stay whole while larger ones can be cut instead and still keep half. 0 turns this off.',
    setting: 'tax.smallItemTokens',
    valueName: 'tokens',
  },
  floorTokens: {
    schema: z._default(wholeNumber(0), 100),
    description:
      'The fewest tokens that a cut file keeps. If the budget cannot give every file that many, some are only listed by name. 0 turns this off.',
    setting: 'tax.floorTokens',
    valueName: 'tokens',
  },
} satisfies Options;

/** The options of the tools for models. `read` and `pack` page by tokens instead. */
export const TOOL_OPTIONS = {
  maxLines: {
    schema: z._default(wholeNumber(10), 100),
    description:
      'The most lines that a model gets at once from a search, an outline or a diff. It can ask for the next page.',
    setting: 'tools.maxLines',
    valueName: 'number',
  },
  maxCharacters: {
    schema: z._default(wholeNumber(500), 2_000),
    description:
      'The most characters that a model gets at once from a search, an outline or a diff. It can ask for the next page.',
    setting: 'tools.maxCharacters',
    valueName: 'number',
  },
} satisfies Options;

export interface FitSettings extends OptionValues<typeof PACK_OPTIONS> {
  readonly budget: number;
  readonly tokenizer: Tokenizer;
  /** Fit to the task but leave it out of the text, as in a chat, whose message carries it. */
  readonly omitTask?: boolean;
}

export type TaxSettings = Pick<FitSettings, 'strategy' | 'smallItemTokens' | 'floorTokens'>;
export type Format = FitSettings['format'];
export type Caps = OptionValues<typeof TOOL_OPTIONS>;

export const DEFAULT_SETTINGS = readOptions(PACK_OPTIONS, defaultOf);

export function defaultOf({ schema }: Option): unknown {
  return schema.parse(undefined);
}

/** `read` gives a value that the option's schema has accepted. An option without a value is left out. */
export function readOptions<T extends Options>(
  options: T,
  read: (option: Option, name: string) => unknown,
): OptionValues<T> {
  const values = Object.entries(options).map(([name, option]) => [name, read(option, name)]);
  return Object.fromEntries(values.filter(([, value]) => value !== undefined)) as OptionValues<T>;
}
