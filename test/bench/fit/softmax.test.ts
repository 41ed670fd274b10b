import { expect, test } from 'vitest';
import { bestFirst, scoresOf } from '../../../src/engine/rank/model';
import { fitModel, type Sample } from './softmax';

const DECAY = { shared: 0.001, own: 0.001, units: 0.001 };
const ROWS = [0, 1, 2, 3, 4];

function samples(kind: Sample['kind'], right: number): Sample[] {
  const table = {
    names: ['x'],
    values: Float32Array.from(ROWS),
    labels: Float32Array.from(ROWS, (row) => Number(row === right)),
    offsets: new Float32Array(ROWS.length),
  };
  return Array.from({ length: 32 }, () => ({ table, kind, weight: 1 }));
}

const best = (model: ReturnType<typeof fitModel>, kind: Sample['kind']) =>
  bestFirst(scoresOf(new Map([['x', Float32Array.from(ROWS)]]), model, kind))[0];

test('each kind of task gets its own weights', () => {
  const model = fitModel([...samples('report', 4), ...samples('question', 0)], {
    units: 0,
    epochs: 30,
    decay: DECAY,
  });
  expect([best(model, 'report'), best(model, 'question')]).toEqual([4, 0]);
});

test('units learn what no line can, and the fit repeats', () => {
  const fit = () => fitModel(samples('report', 2), { units: 8, epochs: 150, decay: DECAY });
  expect(best(fit(), 'report')).toBe(2);
  expect(fit()).toEqual(fit());
});
