import { readFileSync } from 'node:fs';
import path from 'node:path';
import { format, resolveConfig } from 'prettier';
import * as z from 'zod/mini';
import {
  defaultOf,
  type Option,
  type Options,
  PACK_OPTIONS,
  TOOL_OPTIONS,
} from '../src/engine/model/options';
import { savedSetSchema, setsFileSchema } from '../src/node/sources/sets/schema';
import { ROOT } from './paths';

interface GeneratedFile {
  readonly path: string;
  /** The file's text, before Prettier. */
  readonly generate: () => string;
}

const MANIFEST = path.join(ROOT, 'package.json');
const REFERENCE = path.join(ROOT, 'docs/reference.md');

/** The groups of settings in package.json that the options fill, by id. The other groups are written by hand. */
const OPTION_GROUPS: Readonly<Record<string, Options>> = {
  'contextFit.pack': PACK_OPTIONS,
  'contextFit.tools': TOOL_OPTIONS,
};

export const GENERATED_FILES: readonly GeneratedFile[] = [
  { path: path.join(ROOT, 'media/sets.schema.json'), generate: setsJsonSchema },
  { path: MANIFEST, generate: () => JSON.stringify(manifest()) },
  { path: REFERENCE, generate: reference },
];

export async function generatedText({ path: filepath, generate }: GeneratedFile): Promise<string> {
  return format(generate(), { ...(await resolveConfig(filepath)), filepath });
}

function setsJsonSchema(): string {
  const schema = z.toJSONSchema(setsFileSchema(savedSetSchema), {
    target: 'draft-07',
    io: 'input',
    // For a mistake under `anyOf`, the editor may blame the wrong branch.
    override: ({ jsonSchema }) => {
      const [text, object] = jsonSchema.anyOf ?? [];
      if (text && object)
        Object.assign(jsonSchema, { anyOf: undefined, if: { type: 'string' }, then: text, else: object });
    },
  });
  const forEditor = { title: "Context Fit's saved sets", allowComments: true, allowTrailingCommas: true };
  return JSON.stringify({ ...forEditor, ...schema });
}

interface Manifest {
  contributes: { configuration: { id: string; properties: Record<string, object> }[] };
}

function manifest(): Manifest {
  const json = JSON.parse(readFileSync(MANIFEST, 'utf8')) as Manifest;
  for (const group of json.contributes.configuration) {
    if (!(group.id in OPTION_GROUPS)) continue;
    group.properties = Object.fromEntries(
      settingsIn(OPTION_GROUPS[group.id]).map(([key, { schema, choices, description }], index) => {
        const { maximum, ...values } = z.toJSONSchema(schema);
        return [
          key,
          {
            order: index + 1,
            ...values,
            $schema: undefined,
            maximum: maximum === Number.MAX_SAFE_INTEGER ? undefined : maximum,
            enumDescriptions: choices && values.enum?.map((value) => choices[String(value)]),
            description,
          },
        ];
      }),
    );
  }
  return json;
}

/** Its table of settings has the rows of package.json, in that order. Rows written by hand stay as they are. */
function reference(): string {
  const options = new Map(Object.values(OPTION_GROUPS).flatMap(settingsIn));
  const keys = manifest().contributes.configuration.flatMap(({ properties }) => Object.keys(properties));
  return readFileSync(REFERENCE, 'utf8').replace(/(^\| `contextFit\..*\n)+/m, (table) => {
    const rows = keys.flatMap((key) => {
      const option = options.get(key);
      if (!option) return table.split('\n').filter((row) => row.startsWith(`| \`${key}\``));
      const choices = Object.entries(option.choices ?? {}).map(
        ([value, effect]) => ` \`${value}\`: ${effect}`,
      );
      const fallback = defaultOf(option) as string | number | boolean | undefined;
      return `| \`${key}\` | ${fallback === undefined ? 'unset' : `\`${String(fallback)}\``} | ${option.description}${choices.join('')} |`;
    });
    return `${rows.join('\n')}\n`;
  });
}

function settingsIn(options: Options = {}): [key: string, option: Option][] {
  return Object.values(options).flatMap((option) =>
    option.setting ? [[`contextFit.${option.setting}`, option]] : [],
  );
}
