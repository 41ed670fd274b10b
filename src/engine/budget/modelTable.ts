import type { Model, TokenizerFamily } from './model';

export const MODELS_AS_OF = '2026-12-25';

export const DEFAULT_MODEL_ID = 'gpt-4o';

type Row = readonly [
  id: string,
  name: string,
  window: number,
  inputLimit: number,
  outputLimit: number,
  family: TokenizerFamily,
];

export const MODELS: readonly Model[] = [
  ...madeBy('OpenAI', [
    ['gpt-5', 'GPT-5', 400_000, 272_000, 128_000, 'o200k'],
    ['gpt-4o', 'GPT-4o', 128_000, 128_000, 16_384, 'o200k'],
    ['gpt-4', 'GPT-4', 8_192, 8_192, 4_096, 'cl100k'],
  ]),
  ...madeBy('Meta', [['llama3-70b-8192', 'Llama 3 70B', 8_192, 8_192, 8_192, 'llama']]),
];

function madeBy(vendor: string, rows: readonly Row[]): Model[] {
  return rows.map(([id, name, window, inputLimit, outputLimit, family]) => ({
    id,
    name,
    vendor,
    window,
    inputLimit,
    outputLimit,
    family,
  }));
}
