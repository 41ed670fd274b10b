import { describe, expect, it, vi } from 'vitest';
import { cacheNote, METER_PARTS, meterFigures } from '../../../src/webview/chat/meter';

vi.mock('../../../src/webview/chat/controls', () => ({}));

const METER = {
  window: 10_000,
  instructions: 500,
  summary: 0,
  context: 2_500,
  history: 1_250,
  tools: 250,
  reply: 2_000,
  contextBudget: 3_000,
  exact: true,
};

describe('meterFigures', () => {
  it('measures each part against the window, and counts the reply reserve as used', () => {
    const { percent, total } = meterFigures(METER, 3_000);
    expect(METER_PARTS.map(percent)).toEqual([5, 0, 25, 12.5, 2.5, 20]);
    expect(total).toBe('6,500 of 10,000 tokens');
  });

  it('keeps a request beyond the window within the bar', () => {
    const { percent } = meterFigures({ ...METER, history: 14_750 }, 3_000);
    expect(METER_PARTS.map(percent)).toEqual([2.5, 0, 12.5, 73.75, 1.25, 10]);
  });

  it('marks estimates, which the reserve and an empty part are not', () => {
    const { count, total } = meterFigures({ ...METER, exact: false }, 3_000);
    expect(METER_PARTS.map(count)).toEqual(['≈500', '0', '≈2.5k', '≈1.3k', '≈250', '2k']);
    expect(total).toBe('≈6,500 of 10,000 tokens');
  });

  it("says when the context's share is below the sidebar's budget, beyond rounding", () => {
    expect(meterFigures(METER, 7_000)).toMatchObject({
      shortfall: "Context gets up to 3,000 tokens here, below the sidebar's 7,000.",
      canRaise: true,
    });
    expect(meterFigures(METER, 3_001)).toMatchObject({ shortfall: undefined, canRaise: false });
  });

  it('does not offer to raise the largest share', () => {
    expect(meterFigures({ ...METER, contextBudget: 6_999 }, 9_000)).toMatchObject({
      shortfall: expect.any(String),
      canRaise: false,
    });
  });
});

it('gives the cached tokens only where the server reports them', () => {
  expect(cacheNote({ inputTokens: 30_814, cachedTokens: 0 })).toBe('Last request: 0 of 30,814 tokens cached');
  expect(cacheNote({ inputTokens: 30_814 })).toBe('');
});
