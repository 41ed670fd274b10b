import * as z from 'zod/mini';
import { plainLog } from '../../engine/citations/plainLog';
import type { LabelledOrigin } from '../../engine/selection/origin';
import { addOrigin } from '../../engine/selection/selection';
import { type Source, textInRequest } from './source';

type TextOrigin = z.infer<typeof originSchema>;

const originSchema = z.lazy(() => z.object({ kind: z.literal('text'), text: z.string() }));

/** Text from the clipboard, or a command's output from `--log`. The pick itself holds it. */
export const PASTED_TEXT: Source<TextOrigin> = {
  kind: 'text',
  originSchema,
  row: { icon: 'output', tooltip: 'Pasted text.', whenEmpty: 'empty' },
  inSets: { notSavedAs: 'pasted text' },
  flag: {
    usage: '--log <file>...',
    help: "A command's output. The lines that a stack trace in it names are kept first.",
    async add(selection, path, { readText }) {
      const { name, text } = await readText(path);
      return addOrigin(selection, textPick(name, plainLog(text)));
    },
  },
  createReader: (pick, { store }) => ({ read: ({ text }) => textInRequest(store, pick, text, 'output') }),
};

export function textPick(label: string, text: string): LabelledOrigin<TextOrigin> {
  return { label, origin: { kind: 'text', text } };
}
