import { tokenizerOf } from '../engine/budget/model';
import { approximate, grouped, plural, sum } from '../engine/model/numbers';
import { safeName } from '../engine/render/layout';
import { parseFlags } from './flags';
import { INPUT_FLAGS, inputsOf } from './inputs';
import { tell, write } from './output';
import { withoutOutputs } from './outputFiles';
import { existingUri, shownPath } from './paths';
import { modelNamed, withPacker } from './pipeline';
import { describeReading } from './readingNotes';
import { reportJson } from './reportFile';

const FLAGS = { ...INPUT_FLAGS, model: { type: 'string' }, json: { type: 'boolean' } } as const;

export async function count(args: readonly string[]): Promise<void> {
  const { values, positionals } = parseFlags(args, FLAGS);
  const tokenizer = tokenizerOf(modelNamed(values.model));
  const picks = (positionals.length > 0 ? positionals : ['.']).map((path) => ({ uri: existingUri(path) }));
  const given = inputsOf(picks, values);
  const inputs = { ...given, selection: withoutOutputs(given.selection, []) };
  const { files, skipped } = await withPacker((packer, options) => packer.count(inputs, tokenizer, options));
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
