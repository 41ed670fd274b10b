import {
  type Budget,
  type BudgetChoice,
  DEFAULT_ATTACHMENT_SHARE,
  PROFILES,
  resolveBudget,
} from '../../../engine/budget/budget';
import { allModels, findModel, parseCustomModels, unknownModelMessage } from '../../../engine/budget/catalog';
import { type Model, tokenizerOf } from '../../../engine/budget/model';
import { DEFAULT_MODEL_ID } from '../../../engine/budget/modelTable';
import { DEFAULT_SETTINGS, type FitSettings, FORMATS, STRATEGIES } from '../../../engine/model/options';
import type { CustomPrompts } from '../../../engine/model/prompts';
import { DEFAULT_SKIP_RULES, type SkipRules } from '../../../engine/model/skipRules';
import type { EmbeddingsEndpoint } from '../../../node/embeddings/similarities';
import { embeddingsUrl } from '../../../providers/embeddings';
import { type Discoveries, NO_DISCOVERIES, reportKey } from './discoveries';
import { type ConnectedModel, connectedModel, editorModel } from './modelLimits';
import { type ConnectionEntry, isRecord, parseConnections } from './parseConnections';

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
  readonly attachmentShare: number;
  /** Absent while embeddings are off. */
  readonly embeddings?: Pick<EmbeddingsEndpoint, 'api' | 'url' | 'model'>;
  /** One line for each bad value, which was replaced by its default. */
  readonly problems: readonly string[];
}

/** What a value must be, as a test and in words. */
interface Kind<T> {
  readonly accepts: (value: unknown) => value is T;
  readonly expected: string;
}

const DEFAULT_PERCENT = 50;
const DEFAULT_LOG_COMMITS = 20;
export const PERCENT = numberKind('a number above 0 and at most 100', (n) => n > 0 && n <= 100);
export const TOKENS = numberKind('a whole number above 0', (n) => Number.isSafeInteger(n) && n > 0);
const GUARD = numberKind('a whole number, 0 or more', (n) => Number.isSafeInteger(n) && n >= 0);
const SHARE = numberKind('a number above 0 and at most 1', (n) => n > 0 && n <= 1);
const MODEL_ID: Kind<string> = { expected: "a model's id", accepts: (value) => typeof value === 'string' };
const TEXT: Kind<string> = { ...MODEL_ID, expected: 'a string' };
const SWITCH: Kind<boolean> = { expected: 'true or false', accepts: (value) => typeof value === 'boolean' };
const PATTERNS: Kind<readonly string[]> = {
  expected: 'a list of patterns',
  accepts: (value) => Array.isArray(value) && value.every((pattern) => typeof pattern === 'string'),
};
const TEXTS_BY_NAME: Kind<CustomPrompts> = {
  expected: 'texts by name, like { "French": "Answer in French." }',
  accepts: (value): value is CustomPrompts => isRecord(value) && Object.values(value).every(TEXT.accepts),
};

/** `valueOf` takes a key without the `contextFit.` prefix. */
export function parseSettings(
  valueOf: (key: string) => unknown,
  { reports, editorModels }: Discoveries = NO_DISCOVERIES,
): Settings {
  const custom = parseCustomModels(valueOf('customModels'));
  const { connections, problems: badConnections } = parseConnections(valueOf('connections'));
  const problems = [...custom.problems, ...badConnections];

  function read<T, D extends T | undefined>(key: string, kind: Kind<T>, fallback: D): T | D {
    const value = valueOf(key);
    if (value === undefined || value === null) return fallback;
    if (kind.accepts(value)) return value;
    const standIn = typeof fallback === 'object' ? 'the default' : String(fallback);
    const outcome = fallback === undefined ? 'Ignoring it.' : `Using ${standIn}.`;
    problems.push(`contextFit.${key} must be ${kind.expected}, not ${JSON.stringify(value)}. ${outcome}`);
    return fallback;
  }

  const table = allModels(custom.models);
  const connected = connections.flatMap((connection) =>
    connection.models.map((entry) =>
      connectedModel(connection, entry, reports[reportKey(connection.url, entry.id)], table),
    ),
  );
  const chatModels = [...connected.map(({ model }) => model), ...editorModels.map(editorModel)];
  const models = [...chatModels, ...table];
  const summaryModelId = read('chat.summaryModel', MODEL_ID, undefined)?.trim() ?? '';
  const id = read('model', MODEL_ID, DEFAULT_MODEL_ID);
  const chosen = findModel(id, models);
  if (!chosen) {
    problems.push(`contextFit.model: ${unknownModelMessage(id, models)} Using ${DEFAULT_MODEL_ID}.`);
  }
  const model = chosen ?? findModel(DEFAULT_MODEL_ID, models);
  if (!model) throw new Error(`The model table lacks its default, ${DEFAULT_MODEL_ID}.`);

  const budgetChoice = {
    profile: read('budget.profile', oneOf(PROFILES), 'question'),
    percent: read('budget.percent', PERCENT, DEFAULT_PERCENT),
    tokens: read('budget.tokens', TOKENS, undefined),
  };
  const budget = resolveBudget(model, budgetChoice);
  const fit = {
    budget: budget.tokens,
    tokenizer: tokenizerOf(model),
    strategy: read('strategy', oneOf(STRATEGIES), DEFAULT_SETTINGS.strategy),
    smallItemTokens: read('tax.smallItemTokens', GUARD, DEFAULT_SETTINGS.smallItemTokens),
    floorTokens: read('tax.floorTokens', GUARD, DEFAULT_SETTINGS.floorTokens),
    format: read('format', oneOf(FORMATS), DEFAULT_SETTINGS.format),
    lineNumbers: read('lineNumbers', SWITCH, false),
  };
  const skipRules = {
    exclude: read('exclude', PATTERNS, DEFAULT_SKIP_RULES.exclude),
    detectGenerated: read('detectGenerated', SWITCH, DEFAULT_SKIP_RULES.detectGenerated),
  };
  const prompts = { ...read('prompts', TEXTS_BY_NAME, {}) };
  const logCommits = read('git.logCommits', TOKENS, DEFAULT_LOG_COMMITS);
  const attachmentShare = read('chat.attachmentShare', SHARE, DEFAULT_ATTACHMENT_SHARE);
  const endpoint = {
    api: read('embeddings.api', oneOf(['openai', 'ollama'] as const), 'openai' as const),
    url: read('embeddings.url', TEXT, undefined)?.trim() ?? '',
    model: read('embeddings.model', TEXT, undefined)?.trim() ?? '',
  };
  const fault = endpoint.url === '' ? undefined : endpointFault(endpoint);
  if (fault !== undefined) problems.push(`contextFit.embeddings.${fault} Embeddings are off.`);
  const embeddings = endpoint.url === '' || fault !== undefined ? undefined : endpoint;
  return {
    models,
    model,
    connections,
    connected,
    chatModels,
    summaryModelId,
    budgetChoice,
    budget,
    fit,
    skipRules,
    prompts,
    logCommits,
    attachmentShare,
    embeddings,
    problems,
  };
}

/** It never quotes the URL, which may hold a key. */
function endpointFault(endpoint: NonNullable<Settings['embeddings']>): string | undefined {
  if (!embeddingsUrl(endpoint)) return 'url must be an HTTP or HTTPS address with no user name or password.';
  return endpoint.model === '' ? 'model is not set.' : undefined;
}

function numberKind(expected: string, test: (value: number) => boolean): Kind<number> {
  return { expected, accepts: (value): value is number => typeof value === 'number' && test(value) };
}

function oneOf<T extends string>(values: readonly T[]): Kind<T> {
  return {
    expected: `one of ${values.join(', ')}`,
    accepts: (value): value is T => values.some((allowed) => allowed === value),
  };
}
