// Fits the ranker's three models in turn, and estimates the recall that they give.
import { sum } from '../../../src/engine/model/numbers';
import { fileGap } from '../../../src/engine/rank/keywordRanker';
import { type Model, scoresOf } from '../../../src/engine/rank/model';
import type { Example, Table } from './examples';
import { fitModel, type FitOptions } from './softmax';
import { byWorth } from '../../../src/engine/rank/byWorth';

export type Weights = Record<'files' | 'pieces' | 'shortlist', Model>;

/** The examples of one file of tasks, or of the commits, on one repository. */
export interface Group {
  set: string;
  repository: string;
  examples: Example[];
}

const DECAY = { shared: 0.01, own: 0.05, units: 0.04 };
const OPTIONS: Record<keyof Weights, FitOptions> = {
  files: { units: 0, epochs: 20, decay: DECAY },
  pieces: { units: 0, epochs: 10, decay: DECAY },
  shortlist: { units: 12, epochs: 10, decay: DECAY },
};

export function fitWeights(groups: Group[]): Weights {
  // A repository's weight grows only with the root of its number of tasks, so that none decides the fit.
  const weighted = groups.flatMap(({ examples }) =>
    examples.map((example) => ({ example, weight: examples.length ** -0.5 })),
  );
  const meanWeight = sum(weighted.map(({ weight }) => weight)) / weighted.length;
  const fit = (stage: keyof Weights) =>
    fitModel(
      weighted.map(({ example, weight }) => ({
        table: example[stage],
        kind: example.kind,
        weight: weight / meanWeight,
      })),
      OPTIONS[stage],
    );
  const files = fit('files');
  for (const { example } of weighted) updateFileGaps(example, files);
  return { files, pieces: fit('pieces'), shortlist: fit('shortlist') };
}

/** Of a budget, for the map and the tax. */
const OTHER_SHARE = 0.08;

/** Fills the budget from the shortlist alone, without cutting or rendering, so it is a little off the real figure. */
export function estimatedRecall(example: Example, weights: Weights, budget: number): number {
  updateFileGaps(example, weights.files);
  const { shortlist, rows, taskTokens } = example;
  const scores = scoresIn(shortlist, weights.shortlist, example);
  const kept = new Set<number>();
  let left = budget * (1 - OTHER_SHARE) - taskTokens;
  for (const { index, price } of byWorth(
    rows.map((row, at) => ({ ...row, chance: Math.exp(scores[at] + shortlist.offsets[at]) })),
  )) {
    if ((left -= price) < 0) break;
    kept.add(index);
  }
  return (
    example.sites.filter((rows) => rows.length > 0 && rows.every((row) => kept.has(row))).length /
    example.sites.length
  );
}

/** This signal of a piece is a score of the files' model, so it changes with each fit. */
function updateFileGaps(example: Example, files: Model): void {
  const best = Math.max(...scoresIn(example.files, files, example));
  for (const table of [example.pieces, example.shortlist]) {
    const { names, values } = table;
    const [gap, size] = [names.indexOf('fileGap'), names.indexOf('fileSize')];
    scoresIn(table, files, example).forEach((score, row) => {
      // A file that matches nothing has no signals.
      values[row * names.length + gap] = fileGap(best, values[row * names.length + size] ? score : undefined);
    });
  }
}

function scoresIn({ names, values, labels }: Table, model: Model, { kind }: Example): Float64Array {
  const column = (at: number) => labels.map((_, row) => values[row * names.length + at]);
  return scoresOf(
    new Map(names.flatMap((name, at) => (name in model.signals ? [[name, column(at)]] : []))),
    model,
    kind,
  );
}
