import type { LanguageModelChat } from 'vscode';
import { findModel } from '../../../engine/budget/catalog';
import type { Model, TokenizerFamily } from '../../../engine/budget/model';
import { MODELS } from '../../../engine/budget/modelTable';
import type { DiscoveredModel } from '../../../providers/connection';
import { type ConnectionEntry, EDITOR_NAME, type ModelEntry } from './parseConnections';

export interface ConnectedModel {
  readonly model: Model;
  readonly connection: ConnectionEntry;
  readonly entry: ModelEntry;
  /** Where the window comes from. */
  readonly source: 'setting' | 'server' | 'table' | 'assumed';
}

/** What the editor says of one of its own models. */
export type EditorModel = Pick<LanguageModelChat, 'vendor' | 'id' | 'name' | 'family' | 'maxInputTokens'>;

const ASSUMED_WINDOW = 8_192;
/** A chat keeps a fifth of the window for the reply, which is a quarter of the input. */
const REPLY_PER_INPUT = 0.25;

/** The first that matches wins, so a distilled or tuned model comes before what it is named after. */
const FAMILIES: readonly (readonly [RegExp, TokenizerFamily])[] = [
  [/claude-(instant|[23])|(opus|sonnet|haiku)-4([.-][0-6](?!\d)|-\d{8}|$)/, 'claude-legacy'],
  [/claude/, 'claude'],
  [/gemini|gemma/, 'gemini'],
  [/qwen|qwq/, 'qwen'],
  [/code-?llama|tinyllama|llama-?2/, 'unknown'],
  [/(?<!o)llama-?[3-9]/, 'llama'],
  [/deepseek/, 'deepseek'],
  [/mistral|mixtral|codestral|devstral|magistral|ministral/, 'mistral'],
  [/gpt-(4o|4\.[15]|5|oss)|(^|\/)o[134](-|$)/, 'o200k'],
  [/gpt-(4|3\.5)/, 'cl100k'],
  [/gpt-[6-9]/, 'openai'],
];

/** Takes each limit from the user's settings, or else from the server's report, or else from the model table. */
export function connectedModel(
  connection: ConnectionEntry,
  entry: ModelEntry,
  server: DiscoveredModel | undefined,
  table: readonly Model[],
): ConnectedModel {
  const row = tableRow(entry.id, table);
  const candidates = [
    ['setting', entry.window],
    ['server', server?.window ?? server?.inputLimit],
    // Ollama sets memory aside for the whole window that it is asked for, so the model's largest is no default.
    ['table', connection.api === 'ollama' ? undefined : row?.window],
    ['setting', entry.inputLimit],
  ] as const;
  const [source = 'assumed', found] = candidates.find(([, tokens]) => tokens !== undefined) ?? [];
  const guess = Math.min(ASSUMED_WINDOW, server?.largestWindow ?? Infinity);
  const window = Math.max(found ?? guess, entry.inputLimit ?? 0);
  // The table's input limit goes with its window: it must not hold down a larger one.
  const tableInput = row && window <= row.window ? row.inputLimit : undefined;
  const model = {
    id: `${connection.name}/${entry.id}`,
    name: server?.name ?? entry.id,
    vendor: connection.name,
    window,
    inputLimit: Math.min(window, entry.inputLimit ?? server?.inputLimit ?? tableInput ?? window),
    outputLimit: Math.min(window, entry.outputLimit ?? server?.outputLimit ?? row?.outputLimit ?? window),
    family: row?.family ?? guessFamily(entry.id),
    ...(row?.priceStep !== undefined && { priceStep: row.priceStep }),
  };
  return { model, connection, entry, source };
}

/** The editor reports only an input limit, so the window is that plus room for a reply. */
export function editorModel({ vendor, id, name, family, maxInputTokens }: EditorModel): Model {
  const inputLimit = maxInputTokens >= 1 ? Math.floor(maxInputTokens) : ASSUMED_WINDOW;
  const outputLimit = Math.ceil(inputLimit * REPLY_PER_INPUT);
  return {
    id: `${EDITOR_NAME}/${vendor}/${id}`,
    name,
    vendor: `Editor (${vendor})`,
    window: inputLimit + outputLimit,
    inputLimit,
    outputLimit,
    family: (tableRow(id, MODELS) ?? tableRow(family, MODELS))?.family ?? guessFamily(`${id} ${family}`),
  };
}

/** Also tries the id without the vendor prefix and the date suffix that servers add. */
function tableRow(id: string, table: readonly Model[]): Model | undefined {
  const plain = id.replace(/^.*\//, '').replace(/-(latest|\d{8}|\d{4}-\d\d-\d\d)$/, '');
  return findModel(id, table) ?? findModel(plain, table) ?? findModel(plain.replaceAll('.', '-'), table);
}

function guessFamily(id: string): TokenizerFamily {
  return FAMILIES.find(([pattern]) => pattern.test(id.toLowerCase()))?.[1] ?? 'unknown';
}

/** What servers and the editor last said of their models, so that a budget never waits for them. */
export interface Discoveries {
  /** By `reportKey`. */
  readonly reports: Readonly<Record<string, DiscoveredModel>>;
  readonly editorModels: readonly EditorModel[];
}

export const NO_DISCOVERIES: Discoveries = { reports: {}, editorModels: [] };

export function reportKey(url: string, modelId: string): string {
  return `${url} ${modelId}`;
}
