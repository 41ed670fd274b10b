// Recall: how much of what a fix changed, or an answer cites, does a pack keep?
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { grouped, sum } from '../../../src/engine/model/numbers';
import type { EmbeddingsEndpoint } from '../../../src/node/embeddings/reranker';
import { errorMessage } from '../../../src/node/platform/fileSystem';
import { measure, METHODS } from './measure';
import { measureOverview } from './overview';
import { tasksIn, tasksOf } from './tasks';

const USAGE = `Usage: npm run bench:recall -- REPO... [options]
  --tasks FILE             bug reports or questions as JSON Lines, in place of commit messages
  --no-task                pack with no task, and count the definitions that the next 400 commits changed
  --count N                tasks per repository (40 commits, or all in the file)
  --before YYYY-MM-DD      only commits before this day (2026-06-01)
  --budgets N,N            in tokens (8000,32000)
  --methods A,B            of ${METHODS.join(', ')} (all)
  --verbose                print each task's recall
  --embeddings-url URL     with --embeddings-model NAME and --embeddings-api openai|ollama (openai)`;

run().catch((error: unknown) => {
  console.error(errorMessage(error));
  process.exitCode = 1;
});

async function run() {
  const { repositories, taskFile, count, before, verbose, noTask, ...options } = parse();
  const { methods, budgets } = options;
  const row = (...cells: (string | number)[]) => console.log(`| ${cells.join(' | ')} |`);
  const figures = (recalls: number[][]) =>
    recalls.map((byBudget) => byBudget.map((one) => one.toFixed(3)).join(' / '));
  const meanOf = (all: number[][][]) =>
    all[0].map((_, column) =>
      budgets.map((_, budget) => sum(all.map((one) => one[column][budget])) / all.length),
    );

  console.log(`Recall at ${budgets.map(grouped).join(' / ')} tokens\n`);
  if (noTask) {
    row('Repository', 'Definitions', 'Shown', 'Markers and tags');
    row('---', '---', '---', '---');
    const all: number[][][] = [];
    for (const repository of repositories) {
      const { definitions, recalls, overheads } = await measureOverview(repository, before, options);
      all.push([recalls, overheads]);
      row(basename(repository), definitions, ...figures([recalls, overheads]));
    }
    return row('Mean', '', ...figures(meanOf(all)));
  }
  row('Repository', 'Tasks', ...methods);
  row('---', '---', ...methods.map(() => '---'));
  const means: number[][][] = [];
  for (const repository of repositories) {
    const tasks = taskFile ? tasksIn(taskFile, repository, count) : tasksOf(repository, count ?? 40, before);
    if (tasks.length === 0)
      throw new Error(`${repository} has no ${taskFile ? `task in ${taskFile}` : `fix before ${before}`}.`);
    const all: number[][][] = [];
    for await (const { task, recalls } of measure(repository, tasks, options)) {
      all.push(recalls);
      if (verbose) console.error(task.id, figures(recalls).join('  '), task.text.split('\n')[0]);
    }
    means.push(meanOf(all));
    row(basename(repository), tasks.length, ...figures(meanOf(all)));
  }
  row('Mean', '', ...figures(meanOf(means)));
}

function parse() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      tasks: { type: 'string' },
      count: { type: 'string' },
      before: { type: 'string', default: '2026-06-01' },
      budgets: { type: 'string', default: '8000,32000' },
      methods: { type: 'string', default: METHODS.join() },
      verbose: { type: 'boolean' },
      'no-task': { type: 'boolean' },
      'embeddings-url': { type: 'string' },
      'embeddings-model': { type: 'string' },
      'embeddings-api': { type: 'string', default: 'openai' },
    },
  });
  const methods = values.methods.split(',');
  const unknown = methods.find((method) => !METHODS.includes(method));
  if (positionals.length === 0) refuse('Name at least one git repository.');
  if (unknown !== undefined) refuse(`There is no method "${unknown}".`);
  if (!/^\d{4}-\d\d-\d\d$/.test(values.before) || !Date.parse(values.before))
    refuse(`"${values.before}" is not a day.`);
  return {
    repositories: positionals.map(fromCaller),
    taskFile: values.tasks && fromCaller(values.tasks),
    count: values.count === undefined ? undefined : positive(values.count),
    before: values.before,
    verbose: values.verbose,
    noTask: values['no-task'],
    budgets: values.budgets.split(',').map(positive),
    methods,
    assets: resolve(__dirname, '../../../dist'),
    embeddings: endpointOf(values['embeddings-url'], values['embeddings-model'], values['embeddings-api']),
  };
}

function endpointOf(
  url: string | undefined,
  model: string | undefined,
  api: string,
): EmbeddingsEndpoint | undefined {
  if (!url && !model) return undefined;
  if (!url || !model) refuse('Embeddings need both a URL and a model.');
  if (api !== 'ollama' && api !== 'openai') refuse(`There is no embeddings API "${api}".`);
  return { url, model, api, cacheFolder: join(tmpdir(), 'context-fit-bench-vectors') };
}

function fromCaller(path: string): string {
  return resolve(process.env.INIT_CWD ?? '.', path);
}

function positive(text: string): number {
  return /^[1-9]\d*$/.test(text) ? Number(text) : refuse(`"${text}" is not a positive whole number.`);
}

function refuse(reason: string): never {
  throw new Error(`${reason}\n\n${USAGE}`);
}
