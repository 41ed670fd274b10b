// Edits: when a real commit is written as a model's answer, does applying it give the commit's files?
import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { errorMessage } from '../../../src/node/platform/fileSystem';
import { commitsOf } from './commits';
import { FORMS } from './forms';
import { measure, type Result } from './measure';

const USAGE = `Usage: npm run bench:edits -- REPO... [options]
  --count N        commits per repository (100)
  --skip N         pass over this many of the newest commits (0)
  --forms A,B      of ${Object.keys(FORMS).join(', ')} (all)
  --misses FOLDER  print each miss, and write its answer and files there`;

run().catch((error: unknown) => {
  console.error(errorMessage(error));
  process.exitCode = 1;
});

async function run() {
  const { repositories, count, skip, forms, misses } = parse();
  const tallies = forms.map((name) => ({ name, exact: 0, refused: 0, wrong: 0, again: 0 }));
  for (const repository of repositories) {
    for (const commit of commitsOf(repository, count, skip)) {
      for (const tally of tallies) {
        const result = await measure(commit, FORMS[tally.name], `${commit.id.slice(0, 7)} ${tally.name}`);
        if (!result) continue;
        tally[result.outcome]++;
        if (result.changesAgain) tally.again++;
        if (misses && (result.outcome !== 'exact' || result.changesAgain))
          saveMiss(join(misses, `${tally.name}-${basename(repository)}-${commit.id}`), result);
      }
    }
  }

  const row = (...cells: (string | number)[]) => console.log(`| ${cells.join(' | ')} |`);
  row('Form', 'Answers', 'Exact', 'Required', 'Refused', 'Wrong', 'Changed again');
  row(...Array<string>(7).fill('---'));
  for (const { name, exact, refused, wrong, again } of tallies) {
    const [total, { required }] = [exact + refused + wrong, FORMS[name]];
    const share = total === 0 ? '' : `${((100 * exact) / total).toFixed(1)}%`;
    row(name, total, share, `${required * 100}%`, refused, wrong, again);
    if (exact < total * required || wrong + again > 0) process.exitCode = 1;
  }
}

function saveMiss(
  folder: string,
  { outcome, changesAgain, reasons, answer, before, expected, actual }: Result,
) {
  console.error(changesAgain ? 'again' : outcome, basename(folder), reasons.join(' '));
  const write = (path: string, text: string) => {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  };
  write('answer.md', answer);
  for (const [name, files] of Object.entries({ before, expected, actual }))
    for (const [path, text] of Object.entries(files)) write(join(name, path), text);
}

function parse() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      count: { type: 'string', default: '100' },
      skip: { type: 'string', default: '0' },
      forms: { type: 'string', default: Object.keys(FORMS).join() },
      misses: { type: 'string' },
    },
  });
  const forms = values.forms.split(',');
  const unknown = forms.find((form) => !Object.hasOwn(FORMS, form));
  if (positionals.length === 0) refuse('Name at least one git repository.');
  if (unknown !== undefined) refuse(`There is no form "${unknown}".`);
  if (!/^[1-9]\d*$/.test(values.count)) refuse(`"${values.count}" is not a positive whole number.`);
  if (!/^\d+$/.test(values.skip)) refuse(`"${values.skip}" is not a whole number.`);
  const fromCaller = (path: string) => resolve(process.env.INIT_CWD ?? '.', path);
  return {
    repositories: positionals.map(fromCaller),
    count: Number(values.count),
    skip: Number(values.skip),
    forms,
    misses: values.misses && fromCaller(values.misses),
  };
}

function refuse(reason: string): never {
  throw new Error(`${reason}\n\n${USAGE}`);
}
