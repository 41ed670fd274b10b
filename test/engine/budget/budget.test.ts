import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { attachmentBudget, resolveBudget, type BudgetChoice } from '../../../src/engine/budget/budget';
import { findModel } from '../../../src/engine/budget/catalog';
import { MODELS } from '../../../src/engine/budget/modelTable';

const model = (id: string) => findModel(id, MODELS)!;

describe('resolveBudget', () => {
  it.each<[string, BudgetChoice, number, string]>([
    ['gpt-4o', { profile: 'question' }, 89_600, '70% of the 128,000 window, for one question'],
    ['gpt-4', { profile: 'question', percent: 10 }, 5_734, '70% of the 8,192 window, for one question'],
    ['gpt-5', { profile: 'conversation' }, 120_000, '30% of the 400,000 window, for a long conversation'],
    ['gpt-4o', { profile: 'custom', percent: 12.5 }, 16_000, '12.5% of the 128,000 window, as you set'],
  ])('takes a share of the window: %s %j', (id, choice, tokens, origin) => {
    expect(resolveBudget(model(id), choice)).toEqual({ tokens, origin });
  });

  it('stays within 95% of the input limit, and says so', () => {
    expect(resolveBudget(model('gpt-5'), { profile: 'question' })).toEqual({
      tokens: 258_400,
      origin: '95% of the 272,000 input limit, which is less than 70% of the window',
    });
    expect(resolveBudget(model('gpt-4o'), { profile: 'custom', percent: 100 }).tokens).toBe(121_600);
  });

  it('stays under the price step, unless the user sets more', () => {
    const stepped = model('gpt-5.5');
    expect(resolveBudget(stepped, { profile: 'question' })).toEqual({
      tokens: 258_400,
      origin: '95% of the 272,000 tokens above which GPT-5.5 costs more',
    });
    expect(resolveBudget(stepped, { profile: 'custom', percent: 50 }).tokens).toBe(525_000);
    expect(resolveBudget(stepped, { profile: 'question', tokens: 400_000 }).tokens).toBe(400_000);
  });

  it('lets a number of tokens override the profile, even above the cap', () => {
    expect(resolveBudget(model('gpt-5'), { profile: 'conversation', tokens: 272_000.9 })).toEqual({
      tokens: 272_000,
      origin: 'the number that you set',
    });
    expect(resolveBudget(model('gpt-5'), { profile: 'question', tokens: 272_001 })).toEqual({
      tokens: 272_001,
      origin: 'the number that you set, above the 272,000 tokens that GPT-5 accepts',
    });
  });

  it.each([0, -1, NaN])('reads %d tokens as not set', (tokens) => {
    expect(resolveBudget(model('gpt-4o'), { profile: 'question', tokens }).tokens).toBe(89_600);
  });

  it.each([undefined, 0, -5, 101, NaN])('says that it does not use a custom percentage of %s', (percent) => {
    expect(resolveBudget(model('gpt-4o'), { profile: 'custom', percent })).toEqual({
      tokens: 89_600,
      origin: '70% of the 128,000 window, as no custom percentage up to 100 is set',
    });
  });

  it('agrees with whole-number arithmetic', () => {
    const windows = fc.integer({ min: 1, max: 100_000 }).map((hundreds) => hundreds * 100);
    const anyWindow = fc.oneof(windows, fc.integer({ min: 100, max: 10_000_000 }));
    const agrees = fc.property(anyWindow, fc.integer({ min: 1, max: 100 }), (window, percent) => {
      const { tokens } = resolveBudget(
        { ...model('gpt-4o'), window, inputLimit: window },
        { profile: 'custom', percent },
      );
      expect(tokens).toBe(Number((BigInt(window) * BigInt(Math.min(percent, 95))) / 100n));
    });
    fc.assert(agrees, { seed: 1, numRuns: 1_000, examples: [[180, 70]] });
  });
});

describe('attachmentBudget', () => {
  const large = { tokens: 1_000_000, origin: 'large' };

  it('is a share of the input limit, not of the window', () => {
    expect(attachmentBudget(model('gpt-5'), large, 1 / 6)).toEqual({
      tokens: 45_333,
      origin: '16.7% of the 272,000 input limit, for an attachment',
    });
  });

  it('is the budget when that is no more', () => {
    const budget = { tokens: 21_333, origin: 'small' };
    expect(attachmentBudget(model('gpt-4o'), budget, 1 / 6)).toEqual(budget);
  });

  it.each([
    [0.5, 64_000],
    [1, 128_000],
  ])('turns a share of %d into %d tokens', (share, tokens) => {
    expect(attachmentBudget(model('gpt-4o'), large, share).tokens).toBe(tokens);
  });
});
