import { resolve } from 'node:path';
import { resolveBudget } from '../engine/budget/budget';
import { tokenizerOf } from '../engine/budget/model';
import { approximate, grouped, plural } from '../engine/model/numbers';
import { DEFAULT_SETTINGS, type FitSettings, FORMATS, STRATEGIES } from '../engine/model/options';
import type { Problem, Report } from '../engine/model/report';
import { describeFiles } from '../engine/model/reportSummary';
import type { Packer, PackRequest } from '../node/packer/packer';
import type { RunOptions } from '../node/platform/yieldToEventLoop';
import { CHOICE_FLAGS, chosenUris, withChoices } from './choices';
import { EMBEDDINGS_FLAGS, embeddingsOf } from './embeddings';
import { EXIT_FAILED, Failure, wrongUsage } from './failure';
import { oneOf, type Parsed, parseFlags, tokenCount } from './flags';
import { INPUT_FLAGS, inputsOf } from './inputs';
import { tell, write } from './output';
import { partPaths, staleParts, withoutOutputs } from './outputFiles';
import { pickOf } from './paths';
import { modelNamed, withPacker } from './pipeline';
import { promptsNamed } from './prompts';
import { describeReading, describeSkipped, listLine, nameOf } from './readingNotes';
import { reportJson } from './reportFile';
import { SOURCE_FLAGS, sourcesIn, withSources } from './sources';

const FLAGS = {
  ...INPUT_FLAGS,
  ...SOURCE_FLAGS,
  ...CHOICE_FLAGS,
  ...EMBEDDINGS_FLAGS,
  model: { type: 'string' },
  budget: { type: 'string' },
  task: { type: 'string' },
  prompt: { type: 'string', multiple: true },
  instructions: { type: 'string' },
  strategy: { type: 'string' },
  'small-item-tokens': { type: 'string' },
  'floor-tokens': { type: 'string' },
  format: { type: 'string' },
  'line-numbers': { type: 'boolean' },
  'map-only': { type: 'boolean' },
  split: { type: 'string' },
  report: { type: 'string' },
  output: { type: 'string', short: 'o' },
} as const;

type Values = Parsed<typeof FLAGS>['values'];

interface Result {
  /** By where each goes. */
  readonly texts: ReadonlyMap<string, string>;
  readonly report: Report;
  /** The tokens of the largest text. */
  readonly largest: number;
  /** Such as "Packed 7,968 of 8,000 tokens". */
  readonly summary: string;
  readonly notices?: readonly string[];
}

export async function pack(args: readonly string[]): Promise<void> {
  const { values, positionals } = parseFlags(args, FLAGS);
  const { output = '-' } = values;
  checkOutputs(values);
  const model = modelNamed(values.model);
  const budget = resolveBudget(model, {
    profile: 'question',
    tokens: tokenCount('--split', values.split, 1) ?? tokenCount('--budget', values.budget, 1),
  });
  const settings = { ...settingsOf(values), budget: budget.tokens, tokenizer: tokenizerOf(model) };
  const embeddings = await embeddingsOf(values);
  const paths = positionals.length + sourcesIn(values).length > 0 ? positionals : ['.'];
  const input = inputsOf(paths.map(pickOf), values, chosenUris(values));
  const outputs = [values.output, values.report].filter((path) => path !== undefined);

  const { texts, report, largest, summary, notices } = await withPacker(async (packer, options) => {
    const sourced = await withSources(input, values, packer);
    const request: PackRequest = {
      ...input,
      selection: withoutOutputs(withChoices(sourced.selection, values), outputs),
      settings: {
        ...settings,
        task: settings.task ?? sourced.task,
        mapOnly: settings.mapOnly ?? sourced.mapOnly,
      },
      prompts: await promptsNamed(values.prompt ?? sourced.prompts ?? [], input.workspace),
      embeddings,
    };
    return (values.split === undefined ? packOne : packParts)(packer, request, output, options);
  });

  if (values.report !== undefined) await write(values.report, reportJson(report));
  for (const [destination, text] of texts) await write(destination, text);
  tell([
    `${summary} for ${model.id}. ${describeFiles(report)}.`,
    ...(largest > model.inputLimit ? [`The budget is ${budget.origin}.`] : []),
    ...(notices ?? []),
    ...listLine(
      'No such lines',
      report.files
        .filter(({ lines, asAsked, keptTokens }) => lines && asAsked && keptTokens === 0)
        .map(nameOf),
    ),
    ...describeReading(report),
  ]);
}

async function packOne(
  packer: Packer,
  request: PackRequest,
  output: string,
  options: RunOptions,
): Promise<Result> {
  const { text, report, problem, notices } = await packer.pack(request, options);
  if (problem) throw failureOf(problem, report);
  const summary = `Packed ${tokensOf(report)} of ${grouped(report.budget)} tokens`;
  return { texts: new Map([[output, text]]), report, largest: report.tokens, summary, notices };
}

async function packParts(
  packer: Packer,
  request: PackRequest,
  output: string,
  options: RunOptions,
): Promise<Result> {
  const { parts, report, problem } = await packer.split(request, options);
  if (problem) throw failureOf(problem, report);
  const paths = partPaths(output, parts.length);
  const names = [...new Set([paths[0], paths.at(-1)])].join(' to ');
  return {
    notices: listLine('Parts of an earlier run remain', staleParts(output, paths)),
    texts: new Map(paths.map((path, index) => [path, parts[index]?.text ?? ''])),
    report,
    largest: parts.reduce((most, { tokens }) => Math.max(most, tokens), 0),
    summary: `Split ${tokensOf(report)} tokens into ${plural(parts.length, 'part')} of at most ${grouped(report.budget)} (${names})`,
  };
}

function settingsOf(values: Values): Omit<FitSettings, 'budget' | 'tokenizer'> {
  return {
    task: values.task,
    instructions: values.instructions,
    lineNumbers: values['line-numbers'],
    mapOnly: values['map-only'],
    format: oneOf('--format', values.format, FORMATS) ?? DEFAULT_SETTINGS.format,
    strategy: oneOf('--strategy', values.strategy, STRATEGIES) ?? DEFAULT_SETTINGS.strategy,
    smallItemTokens:
      tokenCount('--small-item-tokens', values['small-item-tokens'], 0) ?? DEFAULT_SETTINGS.smallItemTokens,
    floorTokens: tokenCount('--floor-tokens', values['floor-tokens'], 0) ?? DEFAULT_SETTINGS.floorTokens,
  };
}

function checkOutputs({ output = '-', report, split, budget }: Values): void {
  if (report !== undefined && resolve(report) === resolve(output)) {
    throw wrongUsage('The pack and the report cannot go to the same place.');
  }
  if (split === undefined) return;
  if (budget !== undefined)
    throw wrongUsage('Give --split or --budget, not both: --split is the size of a part.');
  if (output === '-') throw wrongUsage('--split needs -o FILE, after which the parts are named.');
}

function tokensOf({ tokens, exact }: Report): string {
  return approximate(grouped(tokens), exact);
}

function failureOf({ kind, message }: Problem, { skipped }: Report): Failure {
  const causes = kind === 'nothing-to-pack' ? describeSkipped(skipped).map((line) => `${line}.`) : [];
  return new Failure([message, ...causes].join(' '), EXIT_FAILED);
}
