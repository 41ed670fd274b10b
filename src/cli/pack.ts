import { resolve } from 'node:path';
import { resolveBudget } from '../engine/budget/budget';
import { tokenizerOf } from '../engine/budget/model';
import { approximate, grouped } from '../engine/numbers';
import { DEFAULT_SETTINGS, FORMATS, STRATEGIES, type FitSettings } from '../engine/pack/settings';
import { describeFiles } from '../engine/pack/summary';
import { EMBEDDINGS_FLAGS, embeddingsOf } from './embeddings';
import { EXIT_FAILED, Failure, wrongUsage } from './failure';
import { oneOf, parseFlags, tokenCount } from './flags';
import { INPUT_FLAGS, inputsOf } from './inputs';
import { tell, write } from './output';
import { modelNamed, withPacker } from './pipeline';
import { describeReading, describeSkipped } from './readingNotes';
import { reportJson } from './reportFile';

const FLAGS = {
  ...INPUT_FLAGS,
  ...EMBEDDINGS_FLAGS,
  model: { type: 'string' },
  budget: { type: 'string' },
  task: { type: 'string' },
  pin: { type: 'string', multiple: true },
  strategy: { type: 'string' },
  'small-item-tokens': { type: 'string' },
  'floor-tokens': { type: 'string' },
  format: { type: 'string' },
  'line-numbers': { type: 'boolean' },
  'map-only': { type: 'boolean' },
  outline: { type: 'string', multiple: true },
  report: { type: 'string' },
  output: { type: 'string', short: 'o' },
} as const;

export async function pack(args: readonly string[]): Promise<void> {
  const { values, positionals } = parseFlags(args, FLAGS);
  const model = modelNamed(values.model);
  const budget = resolveBudget(model, {
    profile: 'question',
    tokens: tokenCount('--budget', values.budget, 1),
  });
  const settings: FitSettings = {
    budget: budget.tokens,
    tokenizer: tokenizerOf(model),
    task: values.task,
    lineNumbers: values['line-numbers'],
    mapOnly: values['map-only'],
    format: oneOf('--format', values.format, FORMATS) ?? DEFAULT_SETTINGS.format,
    strategy: oneOf('--strategy', values.strategy, STRATEGIES) ?? DEFAULT_SETTINGS.strategy,
    smallItemTokens:
      tokenCount('--small-item-tokens', values['small-item-tokens'], 0) ?? DEFAULT_SETTINGS.smallItemTokens,
    floorTokens: tokenCount('--floor-tokens', values['floor-tokens'], 0) ?? DEFAULT_SETTINGS.floorTokens,
  };
  const embeddings = await embeddingsOf(values);
  const outputs = [values.output, values.report].filter((path) => path !== undefined);
  if (values.report !== undefined && resolve(values.report) === resolve(values.output ?? '-')) {
    throw wrongUsage('The pack and the report cannot go to the same place.');
  }
  const inputs = inputsOf(
    { paths: positionals, pins: values.pin, outlines: values.outline, outputs },
    values,
  );

  const {
    text,
    report,
    problem,
    notices = [],
  } = await withPacker((packer, options) => packer.pack({ ...inputs, settings, embeddings }, options));
  if (problem) {
    const causes =
      problem.kind === 'nothing-to-pack' ? describeSkipped(report.skipped).map((line) => `${line}.`) : [];
    throw new Failure([problem.message, ...causes].join(' '), EXIT_FAILED);
  }

  if (values.report !== undefined) await write(values.report, reportJson(report));
  await write(values.output ?? '-', text);
  const used = `${approximate(grouped(report.tokens), report.exact)} of ${grouped(report.budget)} tokens`;
  const overLimit = report.tokens > model.inputLimit ? [`The budget is ${budget.origin}.`] : [];
  tell([
    `Packed ${used} for ${model.id}. ${describeFiles(report)}.`,
    ...overLimit,
    ...notices,
    ...describeReading(report),
  ]);
}
