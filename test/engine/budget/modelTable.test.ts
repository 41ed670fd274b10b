import { describe, expect, it } from 'vitest';
import { findModel } from '../../../src/engine/budget/catalog';
import { retirementOf } from '../../../src/engine/budget/model';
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

  it("has a default that never retires, with GPT-4o's limits and counts", () => {
    const { window, inputLimit, outputLimit, family } = findModel('gpt-4o', MODELS)!;
    const model = findModel(DEFAULT_MODEL_ID, MODELS)!;
    expect(model).toMatchObject({ window, inputLimit, outputLimit, family });
    expect(retirementOf(model, new Date('2099-01-01'))).toBeUndefined();
  });

  it('says when a model retires, and from that day that it has', () => {
    const on = (day: string) => retirementOf(findModel('gpt-4o', MODELS)!, new Date(day));
    expect([on('2027-01-13'), on('2027-01-14')]).toEqual(['retires 2027-01-14', 'retired']);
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
