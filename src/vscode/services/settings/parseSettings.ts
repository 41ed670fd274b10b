// The options that the editor shares with the command line are defined in engine/model/options.ts. Those that
// only the editor has are read here and declared in package.json.
import * as z from 'zod/mini';
import { type Budget, type BudgetChoice, PROFILES, resolveBudget } from '../../../engine/budget/budget';
import { allModels, findModel, unknownModelMessage } from '../../../engine/budget/catalog';
import { parseCustomModels } from '../../../engine/budget/customModels';
import { type Model, tokenizerOf } from '../../../engine/budget/model';
import { DEFAULT_MODEL_ID } from '../../../engine/budget/modelTable';
import type { ChatSettings } from '../../../engine/chat/environment';
import { MAX_CONTEXT_SHARE } from '../../../engine/chat/windowShares';
import {
  type Caps,
  defaultOf,
  type FitSettings,
  type Option,
  PACK_OPTIONS,
  readOptions,
  TOOL_OPTIONS,
} from '../../../engine/model/options';
import type { CustomPrompts } from '../../../engine/model/prompts';
import { DEFAULT_SKIP_RULES, type SkipRules } from '../../../engine/model/skipRules';
import { firstIssue, mustBe, oneOf, text, trueOrFalse, wholeNumber } from '../../../engine/model/validation';
import type { EmbeddingsEndpoint } from '../../../node/embeddings/reranker';
import { embeddingsUrl } from '../../../providers/embeddings';
import {
  type ConnectedModel,
  connectedModel,
  type Discoveries,
  editorModel,
  NO_DISCOVERIES,
  reportKey,
} from './modelLimits';
import { type ConnectionEntry, parseConnections } from './parseConnections';

export interface Settings {
  readonly models: readonly Model[];
  readonly model: Model;
  readonly connections: readonly ConnectionEntry[];
  readonly connected: readonly ConnectedModel[];
  /** Those of `models` that a connection or the editor serves. */
  readonly chatModels: readonly Model[];
  /** '' when the chosen model summarises. */
  readonly summaryModelId: string;
  readonly budgetChoice: BudgetChoice;
  readonly budget: Budget;
  readonly fit: FitSettings;
  readonly skipRules: SkipRules;
  readonly prompts: CustomPrompts;
  /** How many commits Add Git Log brings. */
  readonly logCommits: number;
  readonly usesCache: boolean;
  readonly attachmentShare: number;
  readonly chat: ChatChoices;
  /** Absent while embeddings are off. */
  readonly embeddings?: Pick<EmbeddingsEndpoint, 'api' | 'url' | 'model'>;
  /** One line for each bad value, which also says what is used instead. */
  readonly problems: readonly string[];
}

interface ChatChoices extends Pick<ChatSettings, 'concise' | 'metadataFirst' | 'contextShare'> {
  readonly instructions: string;
  /** Where Send to Chat goes. Absent while the user is to be asked. */
  readonly target?: Exclude<z.output<typeof CHAT_TARGET>, 'ask'>;
  readonly toolCaps: Caps;
}

const PERCENT = positiveUpTo(100);
const COUNT = wholeNumber(1);
const SHARE = positiveUpTo(1);
const CONTEXT_PERCENT = positiveUpTo(Math.round(MAX_CONTEXT_SHARE * 100));
const MODEL_ID = z.string(mustBe("a model's id"));
const PROFILE = oneOf(PROFILES);
const CHAT_TARGET = oneOf(['ask', 'panel', 'participant', 'attachment']);
const EMBEDDINGS_API = oneOf(['openai', 'ollama']);
const PATTERNS = z.array(z.string(mustBe('a list of patterns, each a string')), mustBe('a list of patterns'));
const textsByName = mustBe('texts by name, like { "French": "Answer in French." }');
const PROMPTS = z.record(text, z.string(textsByName), textsByName);

/** `valueOf` takes a key without the `contextFit.` prefix. */
export function parseSettings(
  valueOf: (key: string) => unknown,
  { reports, editorModels }: Discoveries = NO_DISCOVERIES,
): Settings {
  const custom = parseCustomModels(valueOf('customModels'));
  const { connections, problems: badConnections } = parseConnections(valueOf('connections'));
  const problems = [...custom.problems, ...badConnections];

  /** A bad value gives way to `fallback`, or with `clamp` to the nearest valid number. */
  function read<T, D extends T | undefined>(
    key: string,
    schema: z.ZodMiniType<T>,
    fallback: D,
    { clamp = false } = {},
  ): T | D {
    const value = valueOf(key);
    if (value === undefined || value === null) return fallback;
    const result = schema.safeParse(value);
    if (result.success) return result.data;
    const used = (clamp ? nearestValid(value, schema) : undefined) ?? fallback;
    const shown = typeof used === 'object' ? 'the default' : String(used ?? '');
    problems.push(
      `contextFit.${key} ${firstIssue(result.error).message}. ${shown ? `Using ${shown}.` : 'Ignoring it.'}`,
    );
    return used;
  }

  function readOption(option: Option, clamp = false): unknown {
    const { setting, schema } = option;
    return setting ? read(setting, schema, defaultOf(option), { clamp }) : defaultOf(option);
  }

  const table = allModels(custom.models);
  const connected = connections.flatMap((connection) =>
    connection.models.map((entry) =>
      connectedModel(connection, entry, reports[reportKey(connection.url, entry.id)], table),
    ),
  );
  const chatModels = [...connected.map(({ model }) => model), ...editorModels.map(editorModel)];
  const models = [...chatModels, ...table];
  const id = read('model', MODEL_ID, DEFAULT_MODEL_ID);
  const chosen = findModel(id, models);
  if (!chosen) {
    problems.push(`contextFit.model: ${unknownModelMessage(id, models)} Using ${DEFAULT_MODEL_ID}.`);
  }
  const model = chosen ?? findModel(DEFAULT_MODEL_ID, models);
  if (!model) throw new Error(`The model table lacks its default, ${DEFAULT_MODEL_ID}.`);

  const budgetChoice = {
    profile: read('budget.profile', PROFILE, 'question'),
    percent: read('budget.percent', PERCENT, 50),
    tokens: read('budget.tokens', COUNT, undefined),
  };
  const budget = resolveBudget(model, budgetChoice);
  const target = read('chat.target', CHAT_TARGET, 'ask');
  const endpoint = {
    api: read('embeddings.api', EMBEDDINGS_API, 'openai'),
    url: read('embeddings.url', text, '').trim(),
    model: read('embeddings.model', text, '').trim(),
  };
  const endpointProblem = endpoint.url && problemWith(endpoint);
  if (endpointProblem) problems.push(`contextFit.embeddings.${endpointProblem} Embeddings are off.`);
  return {
    models,
    model,
    connections,
    connected,
    chatModels,
    summaryModelId: read('chat.summaryModel', MODEL_ID, '').trim(),
    budgetChoice,
    budget,
    fit: {
      ...readOptions(PACK_OPTIONS, (option) => readOption(option)),
      budget: budget.tokens,
      tokenizer: tokenizerOf(model),
    },
    skipRules: {
      exclude: read<readonly string[], readonly string[]>('exclude', PATTERNS, DEFAULT_SKIP_RULES.exclude),
      detectGenerated: read('detectGenerated', trueOrFalse, DEFAULT_SKIP_RULES.detectGenerated),
    },
    prompts: read('prompts', PROMPTS, {}),
    usesCache: read('cache.enabled', trueOrFalse, true),
    logCommits: read('git.logCommits', COUNT, 20),
    attachmentShare: read('chat.attachmentShare', SHARE, 1 / 6),
    chat: {
      concise: read('chat.concise', trueOrFalse, true),
      metadataFirst: read('chat.metadataFirst', trueOrFalse, false),
      contextShare: read('chat.contextPercent', CONTEXT_PERCENT, 30, { clamp: true }) / 100,
      instructions: read('chat.instructions', text, ''),
      target: target === 'ask' ? undefined : target,
      toolCaps: readOptions(TOOL_OPTIONS, (option) => readOption(option, true)),
    },
    embeddings: endpoint.url && !endpointProblem ? endpoint : undefined,
    problems,
  };
}

/** It never quotes the URL, which may hold a key. */
function problemWith(endpoint: NonNullable<Settings['embeddings']>): string | undefined {
  if (!embeddingsUrl(endpoint)) return 'url must be an HTTP or HTTPS address with no user name or password.';
  return endpoint.model === '' ? 'model is not set.' : undefined;
}

function positiveUpTo(most: number): z.ZodMiniNumber {
  return z.number(mustBe(`a number above 0 and at most ${most}`)).check(z.positive(), z.maximum(most));
}

/** The number rounded down, or else the bound that it is beyond, if the schema takes that. */
function nearestValid<T>(value: unknown, schema: z.ZodMiniType<T>): T | undefined {
  if (typeof value !== 'number') return undefined;
  const whole = Math.floor(value);
  const issue = schema.safeParse(whole).error?.issues.at(-1);
  if (issue?.code === 'too_small') return schema.safeParse(issue.minimum).data;
  return schema.safeParse(issue?.code === 'too_big' ? issue.maximum : whole).data;
}

export type CustomBudget = { readonly percent: number } | { readonly tokens: number };

const MULTIPLES: Readonly<Record<string, number>> = { k: 1_000, m: 1_000_000 };

/** Reads "40%", "32000", "32,000" or "32k". */
export function parseCustomBudget(text: string): CustomBudget | undefined {
  const plain = text.trim().replace(/(?<=\d)[, _](?=\d{3}\b)/g, '');
  const [, digits, unit = ''] = /^(\d+(?:\.\d+)?)\s*([%km]?)$/.exec(plain.toLowerCase()) ?? [];
  const number = Number(digits);
  if (unit === '%') return PERCENT.safeParse(number).success ? { percent: number } : undefined;
  // Without a unit, "32.000" is more likely a thousands separator than 32 tokens.
  if (unit === '' && digits?.includes('.')) return undefined;
  const tokens = Math.round(number * (MULTIPLES[unit] ?? 1));
  return COUNT.safeParse(tokens).success ? { tokens } : undefined;
}
