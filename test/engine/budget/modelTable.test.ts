import { describe, expect, it } from 'vitest';
import { findModel } from '../../../src/engine/budget/catalog';
import { DEFAULT_MODEL_ID, MODELS, MODELS_AS_OF } from '../../../src/engine/budget/modelTable';

describe('the model table', () => {
  it('is dated', () => {
    expect(new Date(MODELS_AS_OF).toISOString().slice(0, 10)).toBe(MODELS_AS_OF);
  });

  it('has distinct names, and distinct ids that need no quoting in a shell', () => {
    expect(new Set(MODELS.map((model) => model.name)).size).toBe(MODELS.length);
    expect(new Set(MODELS.map((model) => model.id)).size).toBe(MODELS.length);
    expect(MODELS.filter((model) => !/^[a-z0-9.-]+$/.test(model.id))).toEqual([]);
  });

  it('keeps each limit within its window', () => {
    const plausible = (limit: number, window: number) =>
      Number.isInteger(limit) && limit > 1_000 && limit <= window;
    expect(
      MODELS.filter((m) => !plausible(m.inputLimit, m.window) || !plausible(m.outputLimit, m.window)),
    ).toEqual([]);
  });

  it.each([
    [DEFAULT_MODEL_ID, 128_000, 128_000, 'o200k'],
    ['gpt-5', 400_000, 272_000, 'o200k'],
    ['gpt-4', 8_192, 8_192, 'cl100k'],
    ['llama3-70b-8192', 8_192, 8_192, 'llama'],
  ])('has %s', (id, window, inputLimit, family) => {
    expect(findModel(id, MODELS)).toMatchObject({ window, inputLimit, family });
  });
});
