import * as z from 'zod/mini';
import { entryOf, parseList } from '../model/listSetting';
import { grouped } from '../model/numbers';
import { mustBe, oneLine, oneOf } from '../model/validation';
import { type Model, TOKENIZER_FAMILIES } from './model';

export type Limits = Partial<Pick<Model, 'window' | 'inputLimit' | 'outputLimit'>>;

const tokens = z.int(mustBe('a whole number of tokens above 0')).check(z.minimum(1));

/** The fields in which a user states a model's limits, and the check of them against each other. */
export const LIMIT_FIELDS = z.partial(
  z.object({ window: tokens, inputLimit: tokens, outputLimit: tokens }),
).shape;
export const limitsFitWindow = z.superRefine((limits: Limits, context) => {
  const { window = Infinity } = limits;
  for (const field of ['inputLimit', 'outputLimit'] as const) {
    if ((limits[field] ?? 0) <= window) continue;
    const message = `must not exceed the window (${grouped(window)}), but is ${grouped(limits[field] ?? 0)}`;
    context.addIssue({ code: 'custom', path: [field], message });
  }
});

const example = '{ "id": "my-model", "window": 32768 }';
const entry = entryOf(
  {
    id: oneLine,
    ...LIMIT_FIELDS,
    window: tokens,
    name: z.optional(oneLine),
    tokenizer: z._default(oneOf(TOKENIZER_FAMILIES), 'unknown'),
  },
  example,
).check(limitsFitWindow);

/** Reads the `contextFit.customModels` setting. Each bad entry is left out, with one line that says why. */
export function parseCustomModels(value: unknown): { models: Model[]; problems: string[] } {
  const { entries, problems } = parseList('contextFit.customModels', value, {
    entry,
    idField: 'id',
    example,
  });
  const models = entries.map(
    ({ id, name = id, window, inputLimit = window, outputLimit = window, tokenizer }) => ({
      id,
      name,
      vendor: 'Custom',
      window,
      inputLimit,
      outputLimit,
      family: tokenizer,
    }),
  );
  return { models, problems };
}
