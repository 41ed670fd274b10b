import { describe, expect, it } from 'vitest';
import { allModels, findModel, unknownModelMessage } from '../../../src/engine/budget/catalog';
import { parseCustomModels } from '../../../src/engine/budget/customModels';
import { MODELS } from '../../../src/engine/budget/modelTable';

describe('allModels', () => {
  it('puts custom models first, in place of built-in ones of the same id', () => {
    const custom = parseCustomModels([
      { id: 'GPT-4o', window: 64_000 },
      { id: 'mine', window: 4_096 },
    ]).models;
    expect(allModels(custom)).toEqual([...custom, ...MODELS.filter((model) => model.id !== 'gpt-4o')]);
  });
});

describe('findModel', () => {
  it('ignores case and outer spaces, and nothing else', () => {
    expect(findModel(' GPT-4O ', MODELS)?.id).toBe('gpt-4o');
    expect(findModel('gpt4o', MODELS)).toBeUndefined();
  });
});

describe('unknownModelMessage', () => {
  it.each([
    ['gpt4o', 'gpt-4o'],
    ['gpt4', 'gpt-4'],
    ['gtp-4o', 'gpt-4o'],
    ['4o', 'gpt-4o'],
    ['sonnet', 'claude-sonnet-5-5'],
    ['sonet', 'claude-sonnet-5-5'],
    ['claude-sonnet-4.6', 'claude-sonnet-4-6'],
    ['gemini pro', 'gemini-3.1-pro-preview'],
    ['Mistral Small 4', 'mistral-small-2603'],
    ['llama3-70b', 'llama3-70b-8192'],
    ['openai/gpt-4o-mini-2024-07-18', 'gpt-4o-mini'],
  ])('answers %s with %s', (typed, id) => {
    expect(unknownModelMessage(typed, MODELS)).toBe(`Unknown model "${typed}". Did you mean "${id}"?`);
  });

  it('stays one line, and suggests nothing when there are no models', () => {
    expect(unknownModelMessage('a\nb', [])).toBe('Unknown model "a\\nb".');
  });
});
