import path from 'node:path';
import { format, resolveConfig } from 'prettier';
import * as z from 'zod/mini';
import { savedSetSchema, setsFileSchema } from '../src/node/sources/sets/schema';
import { ROOT } from './paths';

interface GeneratedFile {
  readonly path: string;
  /** The file's text, before Prettier. */
  readonly generate: () => string;
}

export const GENERATED_FILES: readonly GeneratedFile[] = [
  { path: path.join(ROOT, 'media/sets.schema.json'), generate: setsJsonSchema },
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
