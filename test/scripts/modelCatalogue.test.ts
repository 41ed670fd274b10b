import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { refreshTable } from '../../scripts/modelCatalogue';
import { MODELS, MODELS_AS_OF } from '../../src/engine/budget/modelTable';

const TABLE = readFileSync(new URL('../../src/engine/budget/modelTable.ts', import.meta.url), 'utf8');
const entry = (fields: object, provider = 'openai') => ({
  mode: 'chat',
  litellm_provider: provider,
  ...fields,
});

test("takes steps, days and lower limits from the vendor's own entries, and notes the rest", () => {
  const catalogue = {
    'gpt-4o': entry({
      max_input_tokens: 100_000,
      max_output_tokens: 99_000,
      input_cost_per_token_above_64k_tokens: 1,
      deprecation_date: '2030-01-02',
    }),
    'azure/gpt-4': entry({ max_input_tokens: 2_000 }, 'azure'),
    'xai/grok-4.7': entry({ tiered_pricing: [{ range: [0, 9_000] }, { range: [9_000, 500_000] }] }, 'xai'),
    'gpt-99': entry({}),
  };
  const { source, notes } = refreshTable(TABLE, MODELS, catalogue, '2030-01-01');
  const before = TABLE.split('\n');
  expect(source.split('\n').flatMap((line, index) => (line === before[index] ? [] : line.trim()))).toEqual([
    "export const MODELS_AS_OF = '2030-01-01';",
    "['gpt-4o', 'GPT-4o', 128_000, 100_000, 16_384, 'o200k', { priceStep: 64_000, retires: '2030-01-02' }],",
    "['grok-4.7', 'Grok 4.7', 500_000, 500_000, 500_000, 'unknown', { priceStep: 9_000 }],",
  ]);
  expect(notes).toEqual(
    expect.arrayContaining([
      'gpt-4o: max_output_tokens is 99000 there and 16384 here',
      'OpenAI also has: gpt-99',
    ]),
  );
});

test('refuses other JSON', () => {
  expect(() => refreshTable(TABLE, MODELS, { name: 'x' }, MODELS_AS_OF)).toThrow("not LiteLLM's catalogue");
});
