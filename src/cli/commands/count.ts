import type { Command } from 'commander';
import { tokenizerOf } from '../../engine/budget/model';
import { approximate, grouped, plural, sum } from '../../engine/model/numbers';
import { safeName } from '../../engine/render/layout';
import { describeIdleExcludes } from '../excludes';
import { addFlags, type FlagValues } from '../flags';
import { INPUT_FLAGS, inputsOf, MODEL_FLAG, modelNamed } from '../inputs';
import { tell, withoutOutputs, write } from '../output';
import { withPacker } from '../packer';
import { existingUri, shownPath } from '../paths';
import { describeReading, reportJson } from '../report';

const FLAGS = { ...MODEL_FLAG, ...INPUT_FLAGS, '--json': 'Write the counts as JSON.' };

export function addCountCommand(program: Command): void {
  const command = program
    .command('count')
    .description("Count each file's tokens.")
    .argument('[path...]', 'A file, a folder, or "-" for standard input. Default: ".".')
    .action(count);
  addFlags(command, FLAGS);
}

async function count(paths: string[], values: FlagValues<typeof FLAGS>): Promise<void> {
  const tokenizer = tokenizerOf(modelNamed(values.model));
  const picks = (paths.length > 0 ? paths : ['.']).map((path) => ({ uri: existingUri(path) }));
  const given = inputsOf(picks, values);
  const inputs = { ...given, selection: withoutOutputs(given.selection, []) };
  const {
    files,
    skipped,
    notices = [],
  } = await withPacker(({ packer, options }) => packer.count(inputs, tokenizer, options));
  tell([...notices, ...(await describeIdleExcludes(values.exclude, given, { skipped, notices }))]);
  const tokens = sum(files.map((file) => file.tokens));

  if (values.json) {
    const report = { tokens, exact: tokenizer.exact, files, skipped };
    return write('-', reportJson(report));
  }
  const figure = (value: number): string => approximate(grouped(value), tokenizer.exact);
  const row = (value: number, label: string): string =>
    `${figure(value).padStart(figure(tokens).length)}  ${label}\n`;
  const rows = files.map((file) => row(file.tokens, safeName(shownPath(file))));
  await write('-', rows.join('') + row(tokens, `total, ${plural(files.length, 'file')}`));
  tell(describeReading({ files, skipped }));
}
