import type { Model, TokenizerFamily } from './model';

export const MODELS_AS_OF = '2026-12-30';

export const DEFAULT_MODEL_ID = 'any-128k';

type Row = readonly [
  id: string,
  name: string,
  window: number,
  inputLimit: number,
  outputLimit: number,
  family: TokenizerFamily,
  terms?: Pick<Model, 'priceStep' | 'retires'>,
];

/** Newer models come first within a vendor. `npm run refresh:models` rewrites the rows, one to a line. */
// prettier-ignore
export const MODELS: readonly Model[] = [
  ...madeBy('Any vendor', [
    ['any-128k', 'Any 128k model', 128_000, 128_000, 16_384, 'o200k'],
  ]),
  ...madeBy('OpenAI', [
    ['gpt-6.3-astra', 'GPT-6.3 Astra', 1_050_000, 922_000, 128_000, 'openai', { priceStep: 272_000 }],
    ['gpt-6.2-astra', 'GPT-6.2 Astra', 1_050_000, 922_000, 128_000, 'openai', { priceStep: 272_000 }],
    ['gpt-6.2-sol', 'GPT-6.2 Sol', 1_050_000, 922_000, 128_000, 'openai', { priceStep: 272_000 }],
    ['gpt-6.1-sol', 'GPT-6.1 Sol', 1_050_000, 922_000, 128_000, 'openai', { priceStep: 272_000 }],
    ['gpt-6.1-terra', 'GPT-6.1 Terra', 1_050_000, 922_000, 128_000, 'openai', { priceStep: 272_000 }],
    ['gpt-6-astra', 'GPT-6 Astra', 1_050_000, 922_000, 128_000, 'openai', { priceStep: 272_000 }],
    ['gpt-6-sol', 'GPT-6 Sol', 1_050_000, 922_000, 128_000, 'openai', { priceStep: 272_000 }],
    ['gpt-6-luna', 'GPT-6 Luna', 1_050_000, 922_000, 128_000, 'openai', { priceStep: 272_000 }],
    ['gpt-5.6-sol', 'GPT-5.6 Sol', 1_050_000, 922_000, 128_000, 'o200k', { priceStep: 272_000 }],
    ['gpt-5.6-terra', 'GPT-5.6 Terra', 1_050_000, 922_000, 128_000, 'o200k', { priceStep: 272_000 }],
    ['gpt-5.6-luna', 'GPT-5.6 Luna', 1_050_000, 922_000, 128_000, 'o200k', { priceStep: 272_000 }],
    ['gpt-5.5', 'GPT-5.5', 1_050_000, 922_000, 128_000, 'o200k', { priceStep: 272_000 }],
    ['gpt-5.4', 'GPT-5.4', 1_050_000, 922_000, 128_000, 'o200k', { priceStep: 272_000 }],
    ['gpt-5.4-mini', 'GPT-5.4 mini', 400_000, 272_000, 128_000, 'o200k'],
    ['gpt-5.3-codex', 'GPT-5.3 Codex', 400_000, 272_000, 128_000, 'o200k', { retires: '2027-04-01' }],
    ['gpt-5', 'GPT-5', 400_000, 272_000, 128_000, 'o200k', { retires: '2026-12-11' }],
    ['gpt-oss-120b', 'GPT OSS 120B', 131_072, 131_072, 65_536, 'o200k'],
    ['gpt-4.1', 'GPT-4.1', 1_047_576, 1_047_576, 32_768, 'o200k', { retires: '2027-01-14' }],
    ['gpt-4o', 'GPT-4o', 128_000, 128_000, 16_384, 'o200k', { retires: '2027-01-14' }],
    ['gpt-4o-mini', 'GPT-4o mini', 128_000, 128_000, 16_384, 'o200k', { retires: '2027-01-14' }],
    ['gpt-4', 'GPT-4', 8_192, 8_192, 4_096, 'cl100k', { retires: '2026-10-23' }],
  ]),
  ...madeBy('Anthropic', [
    ['claude-fable-5-2', 'Claude Fable 5.2', 1_000_000, 1_000_000, 128_000, 'claude'],
    ['claude-opus-5-5', 'Claude Opus 5.5', 1_000_000, 1_000_000, 128_000, 'claude'],
    ['claude-sonnet-5-5', 'Claude Sonnet 5.5', 1_000_000, 1_000_000, 128_000, 'claude'],
    ['claude-haiku-5-5', 'Claude Haiku 5.5', 1_000_000, 1_000_000, 128_000, 'claude', { priceStep: 100_000 }],
    ['claude-fable-5-1', 'Claude Fable 5.1', 1_000_000, 1_000_000, 128_000, 'claude'],
    ['claude-opus-5', 'Claude Opus 5', 1_000_000, 1_000_000, 128_000, 'claude'],
    ['claude-sonnet-5', 'Claude Sonnet 5', 1_000_000, 1_000_000, 128_000, 'claude'],
    ['claude-opus-4-8', 'Claude Opus 4.8', 1_000_000, 1_000_000, 128_000, 'claude'],
    ['claude-sonnet-4-6', 'Claude Sonnet 4.6', 1_000_000, 1_000_000, 128_000, 'claude-legacy'],
    ['claude-haiku-4-5', 'Claude Haiku 4.5', 200_000, 200_000, 64_000, 'claude-legacy'],
  ]),
  ...madeBy('Google', [
    ['gemini-4-neon', 'Gemini 4 Neon', 1_048_576, 1_048_576, 65_536, 'gemini'],
    ['gemini-4-hydrogen', 'Gemini 4 Hydrogen', 1_048_576, 1_048_576, 65_536, 'gemini'],
    ['gemini-4-carbon', 'Gemini 4 Carbon', 1_048_576, 1_048_576, 32_768, 'gemini'],
    ['gemini-3.8-flash', 'Gemini 3.8 Flash', 1_048_576, 1_048_576, 65_536, 'gemini'],
    ['gemini-3.5-flash-lite', 'Gemini 3.5 Flash-Lite', 1_048_576, 1_048_576, 65_536, 'gemini'],
    ['gemini-3.1-pro-preview', 'Gemini 3.1 Pro Preview', 1_048_576, 1_048_576, 65_536, 'gemini', { priceStep: 200_000 }],
    ['gemma-4-31b-it', 'Gemma 4 31B', 262_144, 262_144, 32_768, 'gemini'],
  ]),
  ...madeBy('Meta', [
    ['muse-ember-1.1', 'Muse Ember 1.1', 1_048_576, 1_048_576, 524_288, 'unknown'],
    ['muse-wonder-1.0', 'Muse Wonder', 1_048_576, 1_048_576, 131_072, 'unknown'],
    ['muse-spark-1.3', 'Muse Spark 1.3', 1_048_576, 1_048_576, 131_072, 'unknown'],
    ['llama-4-maverick', 'Llama 4 Maverick', 128_000, 128_000, 4_028, 'llama'],
    ['llama-3.3-70b-instruct', 'Llama 3.3 70B', 128_000, 128_000, 4_028, 'llama'],
    ['llama3-70b-8192', 'Llama 3 70B', 8_192, 8_192, 8_192, 'llama'],
  ]),
  ...madeBy('Alibaba', [
    ['qwen4-max', 'Qwen4 Max', 1_000_000, 991_808, 131_072, 'qwen'],
    ['qwen3.8-max', 'Qwen3.8 Max', 1_000_000, 991_808, 131_072, 'qwen'],
    ['qwen3.8-flash', 'Qwen3.8 Flash', 1_000_000, 991_808, 131_072, 'qwen'],
    ['qwen3.8-27b', 'Qwen3.8 27B', 131_072, 131_072, 16_384, 'qwen'],
    ['qwen3-coder-plus', 'Qwen3 Coder Plus', 1_048_576, 997_952, 65_536, 'qwen', { priceStep: 32_000, retires: '2026-10-10' }],
  ]),
  ...madeBy('DeepSeek', [
    ['deepseek-flash', 'DeepSeek V4.1 Flash', 1_000_000, 1_000_000, 384_000, 'deepseek'],
    ['deepseek-v4-pro', 'DeepSeek V4 Pro', 1_000_000, 1_000_000, 384_000, 'deepseek'],
  ]),
  ...madeBy('Mistral', [
    ['mistral-large-4', 'Mistral Large 4', 1_048_576, 1_048_576, 262_144, 'mistral'],
    ['mistral-medium-2604', 'Mistral Medium 3.5', 262_144, 262_144, 262_144, 'mistral', { retires: '2027-04-30' }],
    ['mistral-small-2603', 'Mistral Small 4', 262_144, 262_144, 256_000, 'mistral'],
    ['codestral-2508', 'Codestral 25.08', 128_000, 128_000, 8_192, 'mistral', { retires: '2026-12-31' }],
  ]),
  ...madeBy('xAI', [
    ['grok-4.7', 'Grok 4.7', 500_000, 500_000, 500_000, 'unknown', { priceStep: 200_000 }],
  ]),
  ...madeBy('Moonshot', [
    ['kimi-k3.1-pro', 'Kimi K3.1 Pro', 1_048_576, 1_048_576, 1_048_576, 'unknown'],
    ['kimi-k3', 'Kimi K3', 1_048_576, 1_048_576, 1_048_576, 'unknown'],
    ['kimi-k2.7-code', 'Kimi K2.7 Code', 262_144, 262_144, 262_144, 'unknown'],
  ]),
  ...madeBy('Z.ai', [
    ['glm-5.4', 'GLM-5.4', 1_000_000, 1_000_000, 128_000, 'unknown'],
    ['glm-5.3', 'GLM-5.3', 1_000_000, 1_000_000, 128_000, 'unknown'],
  ]),
];

function madeBy(vendor: string, rows: readonly Row[]): Model[] {
  return rows.map(([id, name, window, inputLimit, outputLimit, family, terms]) => ({
    id,
    name,
    vendor,
    window,
    inputLimit,
    outputLimit,
    family,
    ...terms,
  }));
}
