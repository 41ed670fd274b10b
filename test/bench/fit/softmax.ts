// Fits a model so that a softmax over each task's rows puts its weight on the right ones. Seeded, so it repeats.
import type { Model } from '../../../src/engine/rank/model';
import type { Query } from '../../../src/engine/rank/query';
import type { Table } from './examples';

export interface Sample {
  table: Table;
  kind: Query['kind'];
  weight: number;
}

export interface FitOptions {
  units: number;
  epochs: number;
  /** L2 penalties on standardised signals: of shared weights, of each kind's own, and of the units'. */
  decay: { shared: number; own: number; units: number };
  seed?: number;
}

const KINDS = ['report', 'question'] as const;
const [BATCH, RATE] = [16, 0.02];
/** A row with a smaller gradient is passed over, which saves most of the backward pass. */
const MIN_GRADIENT = 1e-4;

export function fitModel(all: Sample[], { units, epochs, decay, seed = 1 }: FitOptions): Model {
  const samples = all.filter(({ table }) => table.labels.some((label) => label > 0));
  const { names } = samples[0].table;
  const width = names.length;
  const { means, deviations } = momentsOf(samples, width);
  const random = seeded(seed);

  // The parameters: three linear rows (shared, then each kind's), the units' inputs, biases, and three output rows.
  const inputs = 3 * width;
  const biases = inputs + units * width;
  const outputs = biases + units;
  const size = outputs + 3 * units;
  const weights = new Float64Array(size);
  const penalties = new Float64Array(size)
    .fill(decay.units)
    .fill(decay.own, width, inputs)
    .fill(decay.shared, 0, width);
  for (let at = inputs; at < biases; at++) weights[at] = ((random() - 0.5) * 2) / Math.sqrt(width);
  for (let unit = 0; unit < units; unit++) weights[outputs + unit] = unit % 2 ? 0.3 : -0.3;

  const gradient = new Float64Array(size);
  const standard = new Map(
    samples.map(({ table }) => [
      table,
      table.values.map((value, at) => (value - means[at % width]) / deviations[at % width]),
    ]),
  );
  const addGradient = ({ table, kind, weight }: Sample) => {
    const own = KINDS.indexOf(kind) + 1;
    const values = standard.get(table)!;
    const { labels, offsets } = table;
    const linear = weights.slice(0, width).map((shared, at) => shared + weights[own * width + at]);
    const output = weights
      .slice(outputs, outputs + units)
      .map((shared, at) => shared + weights[outputs + own * units + at]);
    const activations = new Float64Array(labels.length * units);
    const odds = Float64Array.from(offsets, (offset, row) => {
      let score = offset + dot(linear, 0, values, row * width, width);
      for (let unit = 0; unit < units; unit++) {
        const sum = weights[biases + unit] + dot(weights, inputs + unit * width, values, row * width, width);
        if (sum > 0) score += output[unit] * (activations[row * units + unit] = sum);
      }
      return Math.exp(score);
    });
    const scale = labels.reduce((a, b) => a + b) / odds.reduce((a, b) => a + b);
    for (let row = 0; row < labels.length; row++) {
      const error = weight * (odds[row] * scale - labels[row]);
      if (Math.abs(error) < MIN_GRADIENT) continue;
      for (const start of [0, own * width]) addScaled(gradient, start, values, row * width, width, error);
      for (let unit = 0; unit < units; unit++) {
        const activation = activations[row * units + unit];
        if (activation === 0) continue;
        for (const start of [outputs, outputs + own * units]) gradient[start + unit] += error * activation;
        gradient[biases + unit] += error * output[unit];
        addScaled(gradient, inputs + unit * width, values, row * width, width, error * output[unit]);
      }
    }
  };

  // Adam, with a rate that falls to zero.
  const [momentum, variance] = [new Float64Array(size), new Float64Array(size)];
  const steps = epochs * Math.ceil(samples.length / BATCH);
  for (let step = 1, queue: Sample[] = []; step <= steps; step++) {
    if (queue.length === 0) queue = shuffled(samples, random);
    gradient.fill(0);
    queue.splice(0, BATCH).forEach(addGradient);
    const rate = (RATE * (1 - step / steps) * Math.sqrt(1 - 0.99 ** step)) / (1 - 0.9 ** step);
    for (let at = 0; at < size; at++) {
      const slope = gradient[at] / BATCH + penalties[at] * weights[at];
      momentum[at] = 0.9 * momentum[at] + 0.1 * slope;
      variance[at] = 0.99 * variance[at] + 0.01 * slope * slope;
      weights[at] -= (rate * momentum[at]) / (Math.sqrt(variance[at]) + 1e-6);
    }
  }

  const byKind = (start: number, step: number, divisor = 1) => ({
    report: rounded((weights[start] + weights[start + step]) / divisor),
    question: rounded((weights[start] + weights[start + 2 * step]) / divisor),
  });
  const unitIndexes = Array.from({ length: units }, (_, unit) => unit);
  const input = (unit: number, at: number) => weights[inputs + unit * width + at] / deviations[at];
  return {
    signals: Object.fromEntries(
      names.map((name, at) => [
        name,
        {
          ...byKind(at, width, deviations[at]),
          ...(units > 0 && { units: unitIndexes.map((unit) => rounded(input(unit, at))) }),
        },
      ]),
    ),
    units: unitIndexes.map((unit) => ({
      ...byKind(outputs + unit, units),
      bias: rounded(means.reduce((bias, mean, at) => bias - mean * input(unit, at), weights[biases + unit])),
    })),
  };
}

/** A rare signal would get a huge scale from its own deviation, and then be fitted to a handful of tasks. */
const MIN_DEVIATION = 0.15;

function momentsOf(samples: Sample[], width: number) {
  const [sums, squares] = [new Float64Array(width), new Float64Array(width)];
  let rows = 0;
  for (const { table } of samples) {
    rows += table.labels.length;
    table.values.forEach((value, at) => {
      sums[at % width] += value;
      squares[at % width] += value * value;
    });
  }
  const means = sums.map((total) => total / rows);
  const deviations = squares.map((total, at) =>
    Math.sqrt(Math.max(MIN_DEVIATION ** 2, total / rows - means[at] ** 2)),
  );
  return { means, deviations };
}

function dot(
  weights: Float64Array,
  start: number,
  values: Float32Array,
  from: number,
  length: number,
): number {
  let total = 0;
  for (let at = 0; at < length; at++) total += weights[start + at] * values[from + at];
  return total;
}

function addScaled(
  totals: Float64Array,
  start: number,
  values: Float32Array,
  from: number,
  length: number,
  factor: number,
) {
  for (let at = 0; at < length; at++) totals[start + at] += factor * values[from + at];
}

function rounded(value: number): number {
  return Math.round(value * 1000) / 1000 + 0;
}

/** The Park–Miller generator. */
function seeded(seed: number): () => number {
  let state = seed * 7919;
  return () => (state = (state * 48271) % 2147483647) / 2147483647;
}

function shuffled<T>(items: T[], random: () => number): T[] {
  return items
    .map((item) => ({ item, key: random() }))
    .sort((a, b) => a.key - b.key)
    .map(({ item }) => item);
}
