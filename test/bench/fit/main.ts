// Fits the ranker's weights. docs/benchmarks.md has the command that made today's.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { deserialize, serialize } from 'node:v8';
import { format, resolveConfig } from 'prettier';
import { sum } from '../../../src/engine/model/numbers';
import { errorMessage } from '../../../src/node/platform/fileSystem';
import { type Task, tasksIn, tasksOf } from '../recall/tasks';
import { type Example, examplesOf } from './examples';
import { estimatedRecall, fitWeights, type Group } from './weights';

const USAGE = `Usage: npm run fit:ranker -- REPO... [options]
  --tasks FILE       bug reports or questions as JSON Lines; may be repeated
  --commits A,B      also fit to the fixes in the history of these repositories
  --leave-out A,B    do not fit to these repositories, and print their estimated recall
  --signals FOLDER   where the extracted signals are kept (.cache/signals); empty it to extract them anew
  --extract-only     fit nothing
  --out FILE         (src/engine/rank/weights.json)`;

const ROOT = resolve(__dirname, '../../..');
const [MAX_TASKS, MAX_COMMITS, COMMITS_BEFORE] = [80, 25, '2026-06-01'];

run().catch((error: unknown) => {
  console.error(errorMessage(error));
  process.exitCode = 1;
});

async function run() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      tasks: { type: 'string', multiple: true, default: [] },
      commits: { type: 'string', default: '' },
      'leave-out': { type: 'string', default: '' },
      signals: { type: 'string', default: join(ROOT, '.cache/signals') },
      'extract-only': { type: 'boolean' },
      out: { type: 'string', default: join(ROOT, 'src/engine/rank/weights.json') },
    },
  });
  const fromCaller = (path: string) => resolve(process.env.INIT_CWD ?? '.', path);
  const signals = fromCaller(values.signals);
  mkdirSync(signals, { recursive: true });

  const groups: Group[] = [];
  for (const path of positionals.map(fromCaller)) {
    const repository = basename(path);
    const sets = new Map<string, () => Task[]>(
      values.tasks.map((file) => [
        basename(file, '.jsonl'),
        () => tasksIn(fromCaller(file), path, MAX_TASKS),
      ]),
    );
    if (values.commits.split(',').includes(repository))
      sets.set('commits', () => tasksOf(path, MAX_COMMITS, COMMITS_BEFORE));
    for (const [set, tasks] of sets) {
      const file = join(signals, `${set}.${repository}`);
      if (!existsSync(file))
        writeFileSync(file, serialize(await examplesOf(path, tasks(), join(ROOT, 'dist'))));
      const examples = deserialize(readFileSync(file)) as Example[];
      if (examples.length > 0) groups.push({ set, repository, examples });
    }
  }
  if (values['extract-only']) return;

  const isLeftOut = ({ repository }: Group) => values['leave-out'].split(',').includes(repository);
  if (groups.every(isLeftOut)) throw new Error(`There is no task to fit to.\n\n${USAGE}`);
  const weights = fitWeights(groups.filter((group) => !isLeftOut(group)));
  const style = await resolveConfig(join(ROOT, 'package.json'));
  writeFileSync(fromCaller(values.out), await format(JSON.stringify(weights), { ...style, parser: 'json' }));
  for (const { set, repository, examples } of groups.filter(isLeftOut)) {
    const recall = sum(examples.map((example) => estimatedRecall(example, weights, 8_000))) / examples.length;
    console.log(`${set} on ${repository}: about ${recall.toFixed(3)} at 8,000 tokens`);
  }
}
