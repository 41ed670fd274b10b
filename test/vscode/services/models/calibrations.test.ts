import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { MODELS } from '../../../../src/engine/budget/modelTable';
import { Calibrations } from '../../../../src/vscode/services/models/calibrations';

const [model] = MODELS;
const LEARNED = { ratio: 2, window: 4_096, noTools: true };
const HOUR = 3_600_000;

describe('Calibrations', () => {
  let stored;
  const open = () =>
    new Calibrations(
      { get: () => stored, update: async (_, value) => void (stored = structuredClone(value)) },
      expect.unreachable,
    );
  beforeEach(() => {
    vi.useFakeTimers();
    stored = undefined;
    open().set(model, LEARNED);
  });
  afterEach(() => vi.useRealTimers());

  it('keeps a learned window for a day, however often the ratio changes', () => {
    vi.advanceTimersByTime(23 * HOUR);
    expect(open().of(model)).toEqual(LEARNED);
    open().set(model, { ...LEARNED, ratio: 3 });
    vi.advanceTimersByTime(2 * HOUR);
    expect(open().of(model)).toEqual({ ratio: 3 });
  });

  it('drops the window when the limit changes, and all on reconnecting', () => {
    expect(open().of({ ...model, window: 9_000 })).toEqual({ ratio: 2 });
    open().forget(model.id);
    expect(open().of(model)).toEqual({});
  });

  it.each([null, {}, { calibration: { ratio: '2' }, limits: '', learnedAt: 0 }])(
    'passes over the damaged entry %j, and keeps the others',
    (entry) => {
      const other = { ...model, id: 'other' };
      stored.other = entry;
      expect([open().of(other), open().of(model)]).toEqual([{}, LEARNED]);
      open().set(other, { ratio: 3 });
      expect(open().of(other)).toEqual({ ratio: 3 });
    },
  );
});
