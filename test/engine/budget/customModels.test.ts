import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseCustomModels } from '../../../src/engine/budget/customModels';

describe('parseCustomModels', () => {
  it('reads every field, and fills in the optional ones', () => {
    const full = { id: 'a', name: 'A', window: 9_000, inputLimit: 8_000, outputLimit: 1_000 };
    expect(
      parseCustomModels([
        { ...full, tokenizer: 'qwen' },
        { id: ' b ', window: 500 },
      ]),
    ).toEqual({
      models: [
        { ...full, vendor: 'Custom', family: 'qwen' },
        {
          id: 'b',
          name: 'b',
          vendor: 'Custom',
          window: 500,
          inputLimit: 500,
          outputLimit: 500,
          family: 'unknown',
        },
      ],
      problems: [],
    });
  });

  it.each([[undefined], [null], [[]]])('reads %j as no models', (value) => {
    expect(parseCustomModels(value)).toEqual({ models: [], problems: [] });
  });

  it('asks for a list', () => {
    expect(parseCustomModels({ id: 'a', window: 1 }).problems).toEqual([
      'contextFit.customModels must be a list like [{ "id": "my-model", "window": 32768 }].',
    ]);
  });

  it.each([
    [null, 'entry 2 is left out: it must be an object like'],
    [{ window: 9 }, 'entry 2 is left out: "id" is missing.'],
    [{ id: 'a\nb', window: 9 }, '"id" must be one line of text, not "a\\nb".'],
    [{ id: 'GOOD', window: 9 }, 'an earlier entry has the same id.'],
    [{ id: 'a' }, 'contextFit.customModels: entry 2 ("a") is left out: "window" is missing.'],
    [{ id: 'a', window: '32k' }, '"window" must be a whole number of tokens above 0, not "32k".'],
    [{ id: 'a', window: 0 }, 'above 0, not 0.'],
    [{ id: 'a', window: 1.5 }, 'above 0, not 1.5.'],
    [{ id: 'a', window: 9, name: ' ' }, '"name" must be one line of text, not " ".'],
    [{ id: 'a', window: 9, inputLimit: 10 }, '"inputLimit" must not exceed the window (9), but is 10.'],
    [
      { id: 'a', window: 9, outputLimit: -1 },
      '"outputLimit" must be a whole number of tokens above 0, not -1.',
    ],
    [{ id: 'a', window: 9, tokenizer: 'constructor' }, '"tokenizer" must be one of o200k, cl100k, '],
    [{ id: 'a', window: 9, inputlimit: 5 }, '"inputlimit" is not one of the fields id, window, inputLimit, '],
  ])('leaves out %j and keeps the rest', (entry, problem) => {
    const { models, problems } = parseCustomModels([
      { id: 'good', window: 9 },
      entry,
      { id: 'z', window: 9 },
    ]);
    expect(models.map((model) => model.id)).toEqual(['good', 'z']);
    expect(problems).toEqual([expect.stringContaining(problem)]);
  });

  it('gives each entry a model or one line', () => {
    const entry = fc.record({
      id: fc.oneof(fc.string(), fc.jsonValue()),
      window: fc.oneof(fc.nat(), fc.jsonValue()),
    });
    const accounted = fc.property(fc.array(fc.oneof(entry, fc.jsonValue())), (entries) => {
      const { models, problems } = parseCustomModels(entries);
      expect(models.length + problems.length).toBe(entries.length);
      expect(problems.join()).not.toContain('\n');
    });
    fc.assert(accounted, { seed: 1 });
  });
});
