// The steps of Connect a Model.
import * as vscode from 'vscode';
import { BackendError } from '../../../engine/chat/backend';
import { compact, grouped } from '../../../engine/model/numbers';
import type { Connection, DiscoveredModel } from '../../../providers/connection';
import type { Servers } from '../../services/models/servers';
import { ADDRESS_RULE, addressOf } from '../../services/settings/parseConnections';
import { apiKeyProblem, parseTokens } from '../../services/ui/input';
import { withCancellableProgress } from '../../services/ui/notifications';
import { withoutIcons, withoutLinks } from '../../services/ui/wording';

export interface ReachedServer {
  readonly connection: Connection;
  /** Empty if the user goes on without the server's list. */
  readonly models: readonly DiscoveredModel[];
}

type Step = 'address' | 'key' | 'discover' | 'done';

const REMEDIES = [
  { label: 'Try Again', next: 'discover' },
  { label: 'Change the Address', next: 'address' },
  { label: 'Change the Key', next: 'key' },
  { label: 'Go On Without the List of Models', next: 'done' },
] as const;

/**
 * Asks for the address and the key until the server answers or the user gives up. Nothing is sent before the
 * user has confirmed the address.
 */
export async function reachServer(
  preset: ServerPreset,
  servers: Servers,
): Promise<ReachedServer | undefined> {
  let connection: Connection = { api: preset.api, url: preset.url };
  let step: Step = 'address';
  let keyError = '';
  while (step !== 'done') {
    if (step === 'address') {
      const url = await askAddress(connection.url);
      if (url === undefined) return undefined;
      connection = { api: preset.api, url, apiKey: await servers.keyFor(url) };
      keyError = '';
      step = preset.key === 'rare' ? 'discover' : 'key';
    } else if (step === 'key') {
      const need = connection.apiKey ? 'stored' : preset.key === 'required' ? 'required' : 'optional';
      const key = await askKey(connection.url, need, keyError);
      if (key === undefined) return undefined;
      if (key !== '') connection = { ...connection, apiKey: key };
      step = 'discover';
    } else {
      const outcome = await discover(connection, servers);
      if (!(outcome instanceof BackendError)) return outcome && { connection, models: outcome };
      const isFirstKeyError: boolean = outcome.failure.kind === 'bad-key' && keyError === '';
      keyError = outcome.failure.kind === 'bad-key' ? outcome.message : '';
      const next: Step | undefined = isFirstKeyError ? 'key' : await askRemedy(outcome.message);
      if (next === undefined) return undefined;
      step = next;
    }
  }
  return { connection, models: [] };
}

/** Undefined when the user cancels. */
async function discover(
  connection: Connection,
  servers: Servers,
): Promise<DiscoveredModel[] | BackendError | undefined> {
  const { host } = new URL(connection.url);
  return withCancellableProgress(`Asking ${host} for its models`, async ({ signal }) => {
    try {
      const models = await servers.discover(connection, signal);
      return models.length > 0 ? models : new BackendError(`${host} lists no models.`, { kind: 'other' });
    } catch (error) {
      if (error instanceof BackendError && !signal.aborted) return error;
      throw error;
    }
  });
}

async function askRemedy(failure: string): Promise<Step | undefined> {
  const items = REMEDIES.map((remedy, index) =>
    index === 0 ? { ...remedy, detail: withoutIcons(failure) } : remedy,
  );
  return (await pickInWizard(items, 'The list of models could not be read'))?.next;
}

/** A server that Connect a Model offers. */
export interface ServerPreset extends Pick<Connection, 'api' | 'url'> {
  readonly label: string;
  /** The new connection's name. Without one, it is named after its host. */
  readonly name?: string;
  /** With `rare`, as for local servers, a key is asked for only after the server has demanded one. */
  readonly key: 'required' | 'optional' | 'rare';
}

export const SERVER_PRESETS: readonly ServerPreset[] = [
  hosted('OpenAI', 'openai', 'https://api.openai.com/v1'),
  hosted('Anthropic', 'anthropic', 'https://api.anthropic.com/v1'),
  hosted('Gemini', 'gemini', 'https://generativelanguage.googleapis.com/v1beta'),
  hosted('Groq', 'openai', 'https://api.groq.com/openai/v1'),
  hosted('OpenRouter', 'openai', 'https://openrouter.ai/api/v1'),
  { label: 'Ollama', name: 'ollama', api: 'ollama', url: 'http://localhost:11434', key: 'rare' },
  { label: 'llama.cpp', name: 'llama.cpp', api: 'openai', url: 'http://localhost:8080/v1', key: 'rare' },
  { label: 'LM Studio', name: 'lmstudio', api: 'openai', url: 'http://localhost:1234/v1', key: 'rare' },
  { label: 'Another OpenAI-Compatible Server', api: 'openai', url: '', key: 'optional' },
];

function hosted(label: string, api: ServerPreset['api'], url: string): ServerPreset {
  return { label, name: label.toLowerCase(), api, url, key: 'required' };
}

/** The steps of Connect a Model stay open, since people leave the editor to fetch a key or start a server. */
const STEP = { title: 'Connect a Model', ignoreFocusOut: true };
const SMALLEST_WINDOW = 512;

export async function pickInWizard<T extends vscode.QuickPickItem>(
  items: readonly T[],
  placeHolder: string,
): Promise<T | undefined> {
  return vscode.window.showQuickPick(items, { ...STEP, placeHolder, matchOnDescription: true });
}

async function askAddress(value: string): Promise<string | undefined> {
  const answer = await vscode.window.showInputBox({
    ...STEP,
    value,
    placeHolder: 'https://example.com/v1',
    prompt: "The server's address. Your messages and the selected files will be sent there.",
    validateInput: (text) => (addressOf(text) === undefined ? `This must be ${ADDRESS_RULE}.` : undefined),
  });
  return answer === undefined ? undefined : addressOf(answer);
}

/** An empty answer means to keep the stored key, or to go without one. */
async function askKey(
  url: string,
  need: 'required' | 'optional' | 'stored',
  keyError = '',
): Promise<string | undefined> {
  const { host, hostname, protocol } = new URL(url);
  const isExposed = protocol === 'http:' && !/^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
  const sentences = [
    keyError,
    `The API key is kept in the editor's secret storage, and sent only to ${host}${isExposed ? ', unencrypted' : ''}.`,
    {
      required: '',
      optional: 'Leave this empty if none is needed.',
      stored: 'Leave this empty to keep the stored key.',
    }[need],
  ];
  const answer = await vscode.window.showInputBox({
    ...STEP,
    password: true,
    placeHolder: 'API key',
    prompt: withoutLinks(sentences.filter(Boolean).join(' ')),
    validateInput: (text) =>
      need === 'required' && text.trim() === '' ? 'This server needs a key.' : apiKeyProblem(text),
  });
  return answer?.trim();
}

export async function askModel(models: readonly DiscoveredModel[]): Promise<DiscoveredModel | undefined> {
  const items = models.map((model) => ({
    model,
    label: withoutIcons(model.id),
    description: withoutIcons(
      [model.name !== model.id && model.name, model.window && `${compact(model.window)} window`]
        .filter(Boolean)
        .join(' · '),
    ),
  }));
  const byHand = { model: undefined, label: 'Enter a Model Id…', alwaysShow: true };
  const choice = items.length === 0 ? byHand : await pickInWizard([...items, byHand], 'Which model?');
  if (choice !== byHand) return choice?.model;
  const answer = await vscode.window.showInputBox({
    ...STEP,
    placeHolder: 'Model id',
    prompt: "The model's id, as the server spells it.",
    validateInput: (text) => (/^\P{Cc}+$/u.test(text.trim()) ? undefined : 'An id is one line of text.'),
  });
  const id = answer?.trim();
  return id === undefined ? undefined : (models.find((model) => model.id === id) ?? { id });
}

export async function askWindow(
  prompt: string,
  proposal?: number,
  largest = Infinity,
): Promise<number | undefined> {
  const answer = await vscode.window.showInputBox({
    ...STEP,
    value: proposal === undefined ? '' : grouped(proposal),
    placeHolder: 'Window in tokens, such as 32768',
    prompt: withoutLinks(prompt),
    validateInput(text) {
      const tokens = parseTokens(text) ?? 0;
      if (tokens > largest) return `This model takes at most ${grouped(largest)} tokens.`;
      return tokens < SMALLEST_WINDOW ? `Give a number of tokens, ${SMALLEST_WINDOW} or more.` : undefined;
    },
  });
  return answer === undefined ? undefined : parseTokens(answer);
}
