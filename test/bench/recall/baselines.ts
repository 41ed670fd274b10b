// Simple methods to compare with. They get the files that the product reads, and share none of its ranking.
import { progressiveTax } from '../../../src/engine/allocate/progressiveTax';
import { sum } from '../../../src/engine/model/numbers';
import type { Counter } from '../../../src/engine/model/tokenizer';
import { Document } from '../../../src/engine/text/document';
import type { Item } from '../../../src/engine/text/item';
import { CODE, type Kept, TEST } from './tasks';

/** Ranks once, and then fills any budget. */
export type Baseline = (files: readonly Item[], task: string, counter: Counter) => (budget: number) => Kept;

interface Part {
  file: Item;
  start: number;
  end: number;
  score: number;
}

interface Bag {
  counts: Map<string, number>;
  length: number;
}

const WINDOW_LINES = 40;
/** What a file's wrapper and a marker cost. Baselines pay for no map and no task. */
const [FILE_TOKENS, MARKER_TOKENS] = [20, 8];

const tax: Baseline = (files, _task, counter) => (budget) => {
  const allowances = progressiveTax(
    files.map(({ document }) => document.tokens(counter)),
    budget,
  );
  return new Map(
    files.map(({ path, document }, index) => {
      const lines = document.lines(counter);
      let last = 0;
      while (last < lines.count && lines.tokens(0, last + 1) <= allowances[index]) last++;
      return [path, [[1, last]]];
    }),
  );
};

const wholeFiles: Baseline = (files, task, counter) => {
  const scores = bm25(
    files.map(({ document }) => document.derived(fileBag)),
    task,
  );
  const parts = files.map((file, at) => ({
    file,
    start: 0,
    end: file.document.lines(counter).count,
    score: scores[at],
  }));
  return (budget) => fill(parts, budget, counter);
};

const windows: Baseline = (files, task, counter) => {
  const ofFile = scaled(
    bm25(
      files.map(({ document }) => document.derived(fileBag)),
      task,
    ),
  );
  const ofPath = scaled(
    bm25(
      files.map(({ path }) => bagOf(path)),
      task,
    ),
  );
  const ofWindow = scaled(
    bm25(
      files.flatMap(({ document }) => document.derived(windowBags)),
      task,
    ),
  );
  let offset = 0;
  const parts = files.flatMap((file, index) => {
    const own = ofWindow.slice(offset, (offset += file.document.derived(windowBags).length));
    const weight = CODE.test(file.path) && !TEST.test(file.path) ? 1 : 0.5;
    const { count } = file.document.lines(counter);
    return own.map((score, at) => {
      const neighbours = Math.max(own[at - 1] ?? 0, own[at + 1] ?? 0);
      const start = at * WINDOW_LINES;
      const end = Math.min(count, start + WINDOW_LINES);
      return {
        file,
        start,
        end,
        score: weight * (score + 0.3 * neighbours + 0.7 * ofFile[index] + 0.3 * ofPath[index]),
      };
    });
  });
  return (budget) => fill(parts, budget, counter);
};

export const BASELINES: Record<string, Baseline> = { tax, files: wholeFiles, windows };

/** Best first, passing over what does not fit. */
function fill(parts: Part[], budget: number, counter: Counter): Kept {
  const kept = new Map<string, [number, number][]>();
  let left = budget;
  for (const { file, start, end } of parts.toSorted((a, b) => b.score - a.score)) {
    const ranges = kept.get(file.path);
    const cost = file.document.lines(counter).tokens(start, end) + (ranges ? MARKER_TOKENS : FILE_TOKENS);
    if (cost > left) continue;
    left -= cost;
    kept.set(file.path, [...(ranges ?? []), [start + 1, end]]);
  }
  return kept;
}

function bm25(bags: Bag[], task: string): number[] {
  const meanLength = sum(bags.map(({ length }) => length)) / bags.length;
  const scores = bags.map(() => 0);
  for (const term of bagOf(task).counts.keys()) {
    const counts = bags.map((bag) => bag.counts.get(term) ?? 0);
    const holders = counts.filter(Boolean).length;
    const rarity = Math.log(1 + (bags.length - holders + 0.5) / (holders + 0.5));
    counts.forEach((count, at) => {
      scores[at] += (rarity * count) / (count + 1.2 * (0.25 + (0.75 * bags[at].length) / meanLength));
    });
  }
  return scores;
}

function scaled(scores: number[]): number[] {
  const best = scores.reduce((a, b) => Math.max(a, b), 0);
  return scores.map((score) => score / (best || 1));
}

const fileBag = ({ text }: Document) => bagOf(text);

const windowBags = ({ text }: Document) => {
  const lines = text.replace(/\n$/, '').split('\n');
  return Array.from({ length: Math.ceil(lines.length / WINDOW_LINES) }, (_, at) =>
    bagOf(lines.slice(at * WINDOW_LINES, (at + 1) * WINDOW_LINES).join('\n')),
  );
};

/** Each identifier, and its parts if it has several. */
function bagOf(text: string): Bag {
  const bag: Bag = { counts: new Map(), length: 0 };
  for (const identifier of text.match(/[A-Za-z_]\w+/g) ?? []) {
    const parts = identifier.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g) ?? [];
    for (const word of parts.length > 1 ? [identifier, ...parts] : parts) {
      const term = word.toLowerCase();
      bag.counts.set(term, (bag.counts.get(term) ?? 0) + 1);
      bag.length++;
    }
  }
  return bag;
}
