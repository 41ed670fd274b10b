import type { Command } from 'commander';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { resolveBudget } from '../../engine/budget/budget';
import { type Model, tokenizerOf } from '../../engine/budget/model';
import { approximate, grouped, plural } from '../../engine/model/numbers';
import { PACK_OPTIONS } from '../../engine/model/options';
import { BUILT_IN_PROMPTS, type Prompt, promptFor } from '../../engine/model/prompts';
import type { Problem, Report } from '../../engine/model/report';
import { describeFiles, describeTaskSecrets } from '../../engine/model/reportSummary';
import { oneOf } from '../../engine/model/validation';
import { safeName } from '../../engine/render/layout';
import { owesChanges, type SentPack, type SentRecord, withPack } from '../../engine/sent/record';
import type { EmbeddingsEndpoint } from '../../node/embeddings/reranker';
import type { PackRequest } from '../../node/packer/packer';
import { cacheFolder } from '../../node/platform/cacheFolder';
import { DISK } from '../../node/platform/disk';
import { promptFiles } from '../../node/prompts/prompts';
import type { Workspace } from '../../node/sources/source';
import { readSent, updateSent } from '../../node/library/remembered';
import { copyPack } from '../clipboard';
import { describeIdleExcludes } from '../excludes';
import {
  addFlags,
  flagsFor,
  type FlagValues,
  parseFlag,
  parseOptions,
  parseTokens,
  UsageError,
} from '../flags';
import {
  checkAllowedSecrets,
  INPUT_FLAGS,
  inputsOf,
  MODEL_FLAG,
  modelNamed,
  RULE_FLAGS,
  urisAddedByRules,
  withRules,
} from '../inputs';
import { partPaths, staleParts, tell, withoutOutputs, writeTogether } from '../output';
import { type Run, withPacker } from '../packer';
import { isFolder, pickOf, uriOf } from '../paths';
import { describeReading, describeSkipped, listLine, nameOf, reportJson } from '../report';
import { mayWantRelated, withRelatedCode } from '../related';
import { SOURCE_FLAGS, sourcesIn, withSources } from '../sources';

const PACK_FLAGS = {
  ...MODEL_FLAG,
  '--budget <tokens>': "The most that the pack may have. Default: 70% of the model's window.",
  '--related': 'Also the definitions, callers and tests of what is selected. Alone, of the uncommitted diff.',
  '--follow-up': 'Only what is new since the last pack in this folder: changes, and lines for a new task.',
  '--prompt <name>...': `${Object.keys(BUILT_IN_PROMPTS).join(', ')}, a name in .github/prompts, or a file.`,
};
const FILE_FLAGS = { ...RULE_FLAGS, ...INPUT_FLAGS };
const EMBEDDINGS_FLAGS = {
  '--embeddings-url <url>':
    'Send the task and the redacted text to this endpoint, with the key in CONTEXT_FIT_EMBEDDINGS_KEY if it needs one.',
  '--embeddings-model <name>': "The endpoint's embedding model.",
  '--embeddings-api <name>': 'openai (the default) or ollama.',
};
const OUTPUT_FLAGS = {
  '-o, --output <file>': 'Write the pack to a file.',
  '--copy': 'Put the pack on the clipboard in place of standard output.',
  '--split <tokens>': 'Cut nothing: write numbered parts of this size, named after -o.',
  '--report <file>': 'Write what was kept of each file, as JSON.',
};

type Values = FlagValues<
  typeof SOURCE_FLAGS & typeof PACK_FLAGS & typeof FILE_FLAGS & typeof EMBEDDINGS_FLAGS & typeof OUTPUT_FLAGS
>;

interface Result {
  /** By file, or `-` for standard output. */
  readonly texts: ReadonlyMap<string, string>;
  readonly report: Report;
  /** The tokens of the largest text. */
  readonly largest: number;
  /** Such as "Packed 7,968 of 8,000 tokens". */
  readonly summary: string;
  readonly notices?: readonly string[];
  readonly sent?: SentPack;
}

export function addPackCommand(program: Command): void {
  const command = program
    .command('pack')
    .description('Write the pack to standard output.')
    .argument('[path...]', 'A file, a folder, FILE:10-40,90-95, or "-" for standard input. Default: ".".')
    .action(pack);
  addFlags(command, SOURCE_FLAGS, 'Other sources:');
  addFlags(command, { ...PACK_FLAGS, ...flagsFor(PACK_OPTIONS) });
  addFlags(command, FILE_FLAGS, 'Files:');
  addFlags(command, EMBEDDINGS_FLAGS, 'Ranking by meaning:');
  addFlags(command, OUTPUT_FLAGS, 'Output:');
}

async function pack(given: string[], flags: Values): Promise<void> {
  const isRelatedAlone = flags.related && given.length + sourcesIn(flags).length === 0;
  const values = isRelatedAlone ? { ...flags, diff: true } : flags;
  const { output = '-' } = values;
  checkOutputs(values);
  const model = modelNamed(values.model);
  const budget = resolveBudget(model, {
    profile: 'question',
    tokens: parseTokens('--split', values.split, 1) ?? parseTokens('--budget', values.budget, 1),
  });
  const settings = {
    ...parseOptions(PACK_OPTIONS, values),
    budget: budget.tokens,
    tokenizer: tokenizerOf(model),
  };
  const embeddings = await embeddingsOf(values);
  const paths = given.length + sourcesIn(values).length > 0 ? given : ['.'];
  const input = inputsOf(paths.map(pickOf), values, urisAddedByRules(values));
  const outputs = [values.output, values.report].filter((path) => path !== undefined);

  const record = values.followUp ? await readSent(input.workspace) : undefined;

  const { texts, report, largest, summary, notices, sent } = await withPacker(async (run) => {
    const sourced = await withSources(input, values, run);
    checkAllowedSecrets(sourced.selection, values.allowSecret);
    const request: PackRequest = {
      ...input,
      selection: withoutOutputs(withRules(sourced.selection, values), outputs),
      settings: {
        ...settings,
        task: settings.task ?? sourced.task,
        mapOnly: settings.mapOnly ?? sourced.mapOnly,
      },
      prompts: await promptsNamed(values.prompt ?? sourced.prompts ?? [], input.workspace),
      embeddings,
      followUp: record,
    };
    const selection = values.related ? await withRelatedCode(run, request) : request.selection;
    return (values.split === undefined ? packOne : packParts)(run, { ...request, selection }, output);
  });

  if (report.secretsInTask) tell(describeTaskSecrets(report));
  const reports = values.report === undefined ? [] : [[values.report, reportJson(report)] as const];
  await writeTogether([...reports, ...(values.copy && values.output === undefined ? [] : texts)]);
  if (values.copy) await copyPack(texts.get(output) ?? '', values.output);
  const isRemembered =
    sent &&
    (values.cache || values.followUp) &&
    (await updateSent(input.workspace, (old) => withPack(old, sent, 'copy')));
  const emptyRanges = report.files.filter(
    ({ lines, asAsked, keptTokens }) => lines && asAsked && keptTokens === 0,
  );
  tell([
    `${summary} for ${model.id}. ${describeFiles(report)}.`,
    ...(values.copy ? ['Copied to the clipboard.'] : []),
    ...(largest > model.inputLimit ? [`The budget is ${budget.origin}.`] : []),
    ...(record ? describeFollowUp(record, report, model, isRemembered) : []),
    ...(owesChanges(sent) ? ['Not all the changes fit the budget: the next follow-up has more.'] : []),
    ...(notices ?? []),
    ...(await describeIdleExcludes(
      values.exclude,
      input,
      { ...report, notices },
      sourcesIn(values).length > 0,
    )),
    ...(mayWantRelated(values, report)
      ? ['There is room to spare: --related adds the definitions, callers and tests of this code.']
      : []),
    ...listLine('No such lines', emptyRanges.map(nameOf)),
    ...describeReading(report),
  ]);
}

async function packOne({ packer, options }: Run, request: PackRequest, output: string): Promise<Result> {
  const { text, report, problem, notices, sent } = await packer.pack(request, options);
  if (problem) throw failureOf(problem, report);
  const summary = `Packed ${tokensOf(report)} of ${grouped(report.budget)} tokens`;
  return { texts: new Map([[output, text]]), report, largest: report.tokens, summary, notices, sent };
}

async function packParts({ packer, options }: Run, request: PackRequest, output: string): Promise<Result> {
  const { parts, report, problem, sent, notices = [] } = await packer.split(request, options);
  if (problem) throw failureOf(problem, report);
  const paths = partPaths(output, parts.length);
  const names = [...new Set([paths[0], paths.at(-1)])].map((path = '') => safeName(path)).join(' to ');
  return {
    sent,
    notices: [
      ...notices,
      ...listLine('Parts of an earlier run remain', staleParts(output, paths).map(safeName)),
    ],
    texts: new Map(paths.map((path, index) => [path, parts[index]?.text ?? ''])),
    report,
    largest: parts.reduce((most, { tokens }) => Math.max(most, tokens), 0),
    summary: `Split ${tokensOf(report)} tokens into ${plural(parts.length, 'part')} of at most ${grouped(report.budget)} (${names})`,
  };
}

function describeFollowUp(
  { conversation }: SentRecord,
  report: Report,
  { window }: Model,
  isRemembered = false,
): string[] {
  const lost = isRemembered
    ? []
    : ['The cache folder cannot be written, so the next follow-up will repeat this one.'];
  if (!conversation)
    return ['No earlier pack is remembered for this folder, so this is a full one.', ...lost];
  const tokens = conversation.tokens + report.tokens;
  const advice = tokens > window ? ' Start afresh, without --follow-up.' : '';
  return [
    `The conversation's ${conversation.packs + 1} packs take ${grouped(tokens)} of the window's ${grouped(window)} tokens.${advice}`,
    ...lost,
  ];
}

/** Each is a built-in id, the name of a prompt file of the workspace, or the path of a file. */
async function promptsNamed(names: readonly string[], { roots }: Workspace): Promise<Prompt[]> {
  if (names.length === 0) return [];
  const folders = roots.map(({ uri }) => uri);
  const files = await promptFiles(folders, DISK);
  return names.map((name) => {
    const prompt = promptFor(name);
    if (!('name' in prompt) || files.some((file) => file.name === prompt.name)) return prompt;
    if (existsSync(name) && !isFolder(uriOf(name))) return { uri: uriOf(name) };
    const known = [...Object.keys(BUILT_IN_PROMPTS), ...files.map((file) => safeName(file.name))];
    throw new UsageError(
      `Unknown prompt ${JSON.stringify(name)}. Name a file, or one of: ${known.join(', ')}.`,
    );
  });
}

function checkOutputs({ output = '-', report, split, budget, followUp, copy }: Values): void {
  if (report !== undefined && resolve(report) === resolve(output)) {
    throw new UsageError('The pack and the report cannot go to the same place.');
  }
  if (split === undefined) return;
  if (copy) throw new UsageError('Give --split or --copy, not both: the clipboard holds one text.');
  if (followUp) throw new UsageError('Give --split or --follow-up, not both.');
  if (budget !== undefined)
    throw new UsageError('Give --split or --budget, not both: --split is the size of a part.');
  if (output === '-') throw new UsageError('--split needs -o FILE, after which the parts are named.');
}

function tokensOf({ tokens, exact }: Report): string {
  return approximate(grouped(tokens), exact);
}

function failureOf({ kind, message }: Problem, { skipped }: Report): Error {
  const causes = kind === 'nothing-to-pack' ? describeSkipped(skipped).map((line) => `${line}.`) : [];
  return new Error([message, ...causes].join(' '));
}

async function embeddingsOf(
  values: FlagValues<typeof EMBEDDINGS_FLAGS>,
): Promise<EmbeddingsEndpoint | undefined> {
  const { embeddingsUrl: url, embeddingsModel: model, embeddingsApi } = values;
  if ((url ?? model ?? embeddingsApi) === undefined) return undefined;
  const api = parseFlag('--embeddings-api', oneOf(['openai', 'ollama']), embeddingsApi ?? 'openai');
  if (!url || !model) throw new UsageError('Embeddings need both --embeddings-url and --embeddings-model.');
  const { embeddingsUrl } = await import('../../providers/embeddings');
  if (!embeddingsUrl({ api, url })) {
    throw new UsageError('--embeddings-url must be an HTTP or HTTPS address without a user or password.');
  }
  const apiKey = process.env.CONTEXT_FIT_EMBEDDINGS_KEY;
  return { api, url, model, apiKey, cacheFolder: await cacheFolder('embeddings') };
}
