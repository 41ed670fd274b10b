import { BackendError } from '../engine/chat/backend';
import { addressOf, baseOf } from './address';
import type { Connection, DiscoveredModel } from './connection';
import { wrongApi } from './errors';
import { ask } from './http';
import { at, countAt, listAt, textAt } from './json';

type Ask = (url: string, body?: object) => Promise<unknown>;

interface Server {
  readonly base: string;
  readonly ask: Ask;
  /** For details that a server may lack: undefined in place of an error, unless the key is refused. */
  readonly askIfAble: Ask;
  /** The list under `field`, which every server of this kind has. */
  readonly rowsOf: (answer: unknown, field: string) => unknown[];
}

const TIMEOUT_MS = 30_000;
const MOST_PAGES = 20;
/** Most model lists tell what a model is for only by its name. */
const NOT_FOR_CHAT =
  /embed|rerank|whisper|transcribe|dall-e|moderation|realtime|prompt-guard|^(babbage|davinci|sora)\b|turbo-instruct|\b(tts|image|audio)\b/i;
const FINDERS = {
  openai: openAiModels,
  ollama: ollamaModels,
  anthropic: anthropicModels,
  gemini: geminiModels,
};

/** The server's chat models, in its order, with the limits in force. It loads no model. */
export async function discoverModels(
  connection: Connection,
  signal: AbortSignal,
): Promise<DiscoveredModel[]> {
  const timeout = AbortSignal.timeout(TIMEOUT_MS);
  const either = AbortSignal.any([signal, timeout]);
  const server: Server = {
    base: baseOf(connection),
    ask: (url, body) => ask(connection, url, either, body),
    askIfAble: (url, body) =>
      ask(connection, url, either, body).catch((error: unknown) => {
        if (!(error instanceof BackendError) || error.failure.kind === 'bad-key') throw error;
      }),
    rowsOf(answer, field) {
      const rows = listAt(answer, field) ?? listAt(answer);
      if (!rows) throw wrongApi(connection);
      return rows;
    },
  };
  try {
    return (await FINDERS[connection.api](server)).filter(({ id }) => id !== '');
  } catch (error) {
    signal.throwIfAborted();
    if (!timeout.aborted) throw error;
    const message = `${addressOf(connection).host} did not answer in ${TIMEOUT_MS / 1_000} s.`;
    throw new BackendError(message, { kind: 'unreachable' });
  }
}

async function openAiModels(server: Server): Promise<DiscoveredModel[]> {
  const rows = server.rowsOf(await server.ask(`${server.base}/models`), 'data');
  const root = server.base.replace(/\/v1$/, '');
  const isLmStudio = rows.some((row) => at(row, 'owned_by') === 'organization_owner');
  const studioRows = isLmStudio ? listAt(await server.askIfAble(`${root}/api/v0/models`), 'data') : [];

  const models: DiscoveredModel[] = [];
  for (const row of rows) {
    const id = textAt(row, 'id') ?? '';
    if (at(row, 'owned_by') === 'llamacpp') {
      // A server that routes between models would otherwise load each one that we ask about.
      const props = await server.askIfAble(`${root}/props?model=${encodeURIComponent(id)}&autoload=false`);
      models.push({ id, window: countAt(props, 'default_generation_settings', 'n_ctx') });
      continue;
    }
    const studio = studioRows?.find((other) => at(other, 'id') === id);
    if (!chats(studio ?? row, id)) continue;
    models.push({
      id,
      name: textAt(row, 'name') ?? textAt(row, 'display_name'),
      window:
        countAt(studio, 'loaded_context_length') ??
        countAt(row, 'top_provider', 'context_length') ??
        countAt(row, 'context_window') ??
        countAt(row, 'context_length') ??
        countAt(row, 'max_model_len') ??
        countAt(row, 'max_context_length'),
      outputLimit:
        countAt(row, 'top_provider', 'max_completion_tokens') ?? countAt(row, 'max_completion_tokens'),
    });
  }
  return models;
}

function chats(row: unknown, id: string): boolean {
  if (at(row, 'active') === false || at(row, 'type') === 'embeddings') return false;
  return listAt(row, 'architecture', 'output_modalities')?.includes('text') ?? !NOT_FOR_CHAT.test(id);
}

async function ollamaModels({ base, ask, askIfAble, rowsOf }: Server): Promise<DiscoveredModel[]> {
  const rows = rowsOf(await ask(`${base}/tags`), 'models');
  const running = listAt(await askIfAble(`${base}/ps`), 'models');
  const models: DiscoveredModel[] = [];
  for (const id of rows.flatMap((row) => textAt(row, 'name') ?? [])) {
    const shown = await askIfAble(`${base}/show`, { model: id });
    if (listAt(shown, 'capabilities')?.includes('completion') === false) continue;
    const info = at(shown, 'model_info');
    const largestWindow = countAt(info, `${textAt(info, 'general.architecture') ?? ''}.context_length`);
    const loaded = running?.find((row) => at(row, 'name') === id);
    const configured = /^num_ctx\s+(\d+)/m.exec(textAt(shown, 'parameters') ?? '')?.[1];
    const window = countAt(loaded, 'context_length') ?? countAt(configured);
    models.push({ id, window: window && Math.min(window, largestWindow ?? Infinity), largestWindow });
  }
  return models;
}

async function anthropicModels(server: Server): Promise<DiscoveredModel[]> {
  const rows = await allPages(server, 'limit=1000', 'data', (page) =>
    at(page, 'has_more') === true ? ['after_id', textAt(page, 'last_id')] : [],
  );
  return rows.map((row) => ({
    id: textAt(row, 'id') ?? '',
    name: textAt(row, 'display_name'),
    window: countAt(row, 'max_input_tokens'),
    outputLimit: countAt(row, 'max_tokens'),
  }));
}

async function geminiModels(server: Server): Promise<DiscoveredModel[]> {
  const rows = await allPages(server, 'pageSize=1000', 'models', (page) => [
    'pageToken',
    textAt(page, 'nextPageToken'),
  ]);
  return rows
    .filter((row) => listAt(row, 'supportedGenerationMethods')?.includes('generateContent'))
    .map((row) => ({
      id: textAt(row, 'name')?.replace(/^models\//, '') ?? '',
      name: textAt(row, 'displayName'),
      window: countAt(row, 'inputTokenLimit'),
      outputLimit: countAt(row, 'outputTokenLimit'),
    }))
    .filter(({ id }) => !NOT_FOR_CHAT.test(id));
}

async function allPages(
  server: Server,
  query: string,
  field: string,
  nextOf: (page: unknown) => [parameter?: string, cursor?: string],
): Promise<unknown[]> {
  const rows: unknown[] = [];
  const url = new URL(`${server.base}/models?${query}`);
  for (let count = 0; count < MOST_PAGES; count++) {
    const page = await server.ask(url.href);
    rows.push(...server.rowsOf(page, field));
    const [parameter, cursor] = nextOf(page);
    if (!parameter || !cursor) break;
    url.searchParams.set(parameter, cursor);
  }
  return rows;
}
