import { readFileSync } from 'node:fs';
import { get_encoding_name_for_model, type TiktokenModel } from 'tiktoken';
import { describe, expect, it } from 'vitest';
import { findModel } from '../../../src/engine/budget/catalog';
import { TOKENIZER_FAMILIES, tokenizerOf, type TokenizerFamily } from '../../../src/engine/budget/model';
import { MODELS } from '../../../src/engine/budget/modelTable';

const tokenizer = (family: TokenizerFamily) => tokenizerOf({ ...MODELS[0]!, family });

describe('tokenizerOf', () => {
  it.each<TiktokenModel>(['gpt-4', 'gpt-4o', 'gpt-4o-mini', 'gpt-4.1', 'gpt-5'])(
    'counts %s as tiktoken does',
    (id) => {
      const encoding = get_encoding_name_for_model(id);
      expect(tokenizerOf(findModel(id, MODELS)!)).toEqual({ encoding, factor: 1, exact: true });
    },
  );

  it('calls no other family exact', () => {
    expect(TOKENIZER_FAMILIES.filter((family) => tokenizer(family).exact)).toEqual(['o200k', 'cl100k']);
  });

  it.each<[TokenizerFamily, number]>([
    ['llama', 1.02],
    ['qwen', 1.15],
    ['deepseek', 1.18],
    ['mistral', 1.32],
    ['gemini', 1.35],
    ['claude-legacy', 1.31],
    ['claude', 1.31 * 1.35],
    ['unknown', 1.35],
  ])('keeps %s at or above a ratio of %d to o200k', (family, ratio) => {
    expect(tokenizer(family).encoding).toBe('o200k_base');
    expect(tokenizer(family).factor).toBeGreaterThanOrEqual(ratio);
  });

  it('uses the factors that the manual gives', () => {
    const manual = readFileSync(new URL('../../../docs/models.md', import.meta.url), 'utf8');
    const rows = [...manual.matchAll(/^\| `([\w-]+)` +\| ([\d.]+) /gm)].map(([, family, factor]) => [
      family,
      Number(factor),
    ]);
    expect(rows).toEqual(TOKENIZER_FAMILIES.map((family) => [family, tokenizer(family).factor]));
  });
});
