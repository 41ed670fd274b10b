// Speed and memory, beside the peers in the same run. docs/benchmarks.md has the method.
import { existsSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { build } from '../../../scripts/build/build';
import { runScript } from '../../../scripts/runScript';
import { once } from '../../../src/engine/model/memoize';
import { type Text, textsOf } from './corpus';
import { counting, hardTexts } from './counting';
import { inEditor } from './editor';
import type { Row } from './figures';
import { mcp } from './mcp';
import { packing, refitting, scaling } from './packing';

export interface Bench {
  repositories: readonly string[];
  texts: () => readonly Text[];
  /** A folder that goes when the run ends. */
  scratch: string;
  runs: number;
}

const PARTS: Record<string, (bench: Bench) => Iterable<Row> | AsyncIterable<Row>> = {
  count: counting,
  hard: hardTexts,
  pack: packing,
  refit: refitting,
  scale: scaling,
  editor: inEditor,
  mcp,
};

const USAGE = `Usage: npm run bench -- REPO... [options]
  --runs N      pairs of runs behind each median (5)
  --only A,B    of ${Object.keys(PARTS).join(', ')} (all)`;

runScript(async () => {
  const { repositories, runs, parts } = parse();
  await build();
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'context-fit-bench-')));
  process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));
  const bench = { repositories, runs, scratch, texts: once(() => textsOf(repositories)) };

  const print = (...cells: string[]) => console.log(`| ${cells.join(' | ')} |`);
  console.log(
    `${availableParallelism()} cores of ${cpus()[0].model}, Node ${process.version}, ${runs} runs\n`,
  );
  print('Work', 'Context Fit', 'Beside it', 'Result', 'Target');
  print('---', '---', '---', '---', '---');
  for (const part of parts) {
    for await (const { work, ours, peer, result, target, met } of PARTS[part](bench)) {
      print(work, ours, peer, result, met === false ? `${target}, **missed**` : target);
    }
  }
});

function parse() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { runs: { type: 'string', default: '5' }, only: { type: 'string' } },
  });
  const repositories = positionals.map((path) => resolve(process.env.INIT_CWD ?? '.', path));
  const parts = values.only?.split(',') ?? Object.keys(PARTS);
  const stray = repositories.find((folder) => !existsSync(join(folder, '.git')));
  const unknown = parts.find((part) => !Object.hasOwn(PARTS, part));
  if (repositories.length === 0) refuse('Name at least one git repository.');
  if (stray !== undefined) refuse(`${stray} is no git repository.`);
  if (unknown !== undefined) refuse(`There is no part "${unknown}".`);
  if (!/^[1-9]\d*$/.test(values.runs)) refuse(`"${values.runs}" is not a positive whole number.`);
  return { repositories, parts, runs: Number(values.runs) };
}

function refuse(reason: string): never {
  throw new Error(`${reason}\n\n${USAGE}`);
}
