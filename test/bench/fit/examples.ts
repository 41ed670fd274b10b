// Runs the ranker on tasks, and keeps each stage's signals with the right answer, so that a fit reads no code.
import type { Columns } from '../../../src/engine/rank/model';
import { KeywordRanker, priceOf, type Stage } from '../../../src/engine/rank/keywordRanker';
import type { PieceFeatures } from '../../../src/engine/rank/pieceFeatures';
import type { Query } from '../../../src/engine/rank/query';
import { NO_CHECKPOINT } from '../../../src/engine/model/checkpoint';
import { bestFirst } from '../../../src/engine/rank/model';
import { filesInOrder, folderTree } from '../../../src/engine/map/folderTree';
import { DocumentStore } from '../../../src/node/documents/documentStore';
import { LIMITS } from '../../../src/node/platform/limits';
import { loadCounter } from '../../../src/node/platform/vocabulary';
import { SelectionLoader } from '../../../src/node/sources/selectionLoader';
import { GitTree } from '../recall/git';
import { TOKENIZER, WHOLE_TREE } from '../recall/measure';
import type { Site, Task } from '../recall/tasks';
import { type Candidate, candidateOf } from '../../../src/engine/rank/byWorth';

/** The candidates of one stage for one task. */
export interface Table {
  names: string[];
  /** Row by row. */
  values: Float32Array;
  /** The share of the right answer that each row is. */
  labels: Float32Array;
  /** Added to a row's score: the logarithm of its price, and of how many rows it was sampled from. */
  offsets: Float32Array;
}

export interface Example {
  id: string;
  kind: Query['kind'];
  taskTokens: number;
  files: Table;
  pieces: Table;
  shortlist: Table;
  /** For each row of the shortlist. */
  rows: Omit<Candidate, 'chance'>[];
  /** For each site, the rows of the shortlist that hold it; none if some line of it is not there. */
  sites: number[][];
}

const WANTED_TOKENS = 7_000;
/** So many of a stage's best rows are kept, with all right ones and one in `SAMPLE_STEP` of the others. */
const [BEST_ROWS, SAMPLE_STEP] = [300, 12];

export async function examplesOf(repository: string, tasks: Task[], assets: string): Promise<Example[]> {
  const tree = new GitTree(repository);
  const loader = new SelectionLoader({
    store: new DocumentStore(tree, LIMITS),
    fileSystem: tree,
    limits: LIMITS,
  });
  const counter = loadCounter(assets, TOKENIZER.encoding);
  const examples: Example[] = [];
  for (const { id, base, text, sites } of tasks) {
    tree.moveTo(base);
    const { items } = await loader.load({ ...WHOLE_TREE, counter, fresh: true });
    const ranker = new KeywordRanker(text, counter);
    const options = { wantedTokens: WANTED_TOKENS, checkpoint: NO_CHECKPOINT };
    const ordered = filesInOrder(folderTree(items));
    const { files: ranking, pieces, shortlist } = await ranker.stages(ordered, options);
    const matching = ranking.order.toSorted((a, b) => a - b);
    const files = {
      candidates: matching.map((at) => ordered[at]),
      columns: ranking.columnsOf(matching),
      scores: Float64Array.from(matching, (at) => ranking.scores[at]),
    };
    const fileLabels = files.candidates.map(
      (file) => sites.filter(({ path }) => path === file.path).length / sites.length,
    );
    examples.push({
      id,
      kind: ranker.query.kind,
      taskTokens: counter.count(text),
      files: tableOf(files, fileLabels, () => 1, BEST_ROWS),
      pieces: pieceTable(pieces, sites, BEST_ROWS),
      shortlist: pieceTable(shortlist, sites, Infinity),
      rows: shortlist.candidates.map(({ file, piece }) => {
        const { partOf, ...candidate } = candidateOf(piece);
        return { ...candidate, file: file.path, partOf: partOf && `${file.path}:${piece.owners[0].start}` };
      }),
      sites: sites.map((site) => {
        const rows = rowsHolding(site, shortlist.candidates);
        const isHeld = (line: number) => rows.some((row) => holds(shortlist.candidates[row], line));
        return isHeld(site.lines[0]) && isHeld(site.lines.at(-1)!) ? rows : [];
      }),
    });
  }
  return examples;
}

function holds({ piece }: PieceFeatures, line: number): boolean {
  return piece.start < line && line <= piece.end;
}

function rowsHolding({ path, lines }: Site, pieces: readonly PieceFeatures[]): number[] {
  const rows: number[] = [];
  pieces.forEach(
    (one, row) => one.file.path === path && lines.some((line) => holds(one, line)) && rows.push(row),
  );
  return rows;
}

function pieceTable(stage: Stage<PieceFeatures>, sites: Site[], bestRows: number): Table {
  const labels = stage.candidates.map(() => 0);
  for (const site of sites) {
    const rows = rowsHolding(site, stage.candidates);
    for (const row of rows) labels[row] += 1 / rows.length / sites.length;
  }
  return tableOf(stage, labels, ({ piece }) => priceOf(piece.tokens), bestRows);
}

function tableOf<T>(
  { candidates, columns, scores }: Stage<T>,
  labels: number[],
  price: (candidate: T) => number,
  bestRows: number,
): Table {
  const sampledFrom = new Map<number, number>();
  bestFirst(scores).forEach((row, place) => {
    if (place < bestRows || labels[row] > 0) sampledFrom.set(row, 1);
    else if (place % SAMPLE_STEP === 0) sampledFrom.set(row, SAMPLE_STEP);
  });
  const rows = [...sampledFrom.keys()].sort((a, b) => a - b);
  return {
    names: [...columns.keys()],
    values: valuesOf(columns, rows),
    labels: Float32Array.from(rows, (row) => labels[row]),
    offsets: Float32Array.from(rows, (row) => Math.log(price(candidates[row]) * sampledFrom.get(row)!)),
  };
}

function valuesOf(columns: Columns, rows: number[]): Float32Array {
  const values = new Float32Array(rows.length * columns.size);
  [...columns.values()].forEach((column, at) =>
    rows.forEach((row, index) => (values[index * columns.size + at] = column[row])),
  );
  return values;
}
