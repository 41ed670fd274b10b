import { BackendError } from '../engine/chat/backend';
import { baseUrlOf, type Connection, type DiscoveredModel, serverUrlOf } from './connection';
import { wrongApiError } from './errors';
import { fetchJson } from './http';
import { arrayAt, countAt, stringAt, valueAt } from './json';

type Fetch = (url: string, body?: object) => Promise<unknown>;

interface Server {
  readonly base: string;
  readonly fetchRequired: Fetch;
  /** For a route that a server may lack: an error gives undefined, unless the key was rejected. */
  readonly fetchOptional: Fetch;
  /** The array under `field`. Throws if there is none, since the server then has another API. */
  readonly rowsOf: (answer: unknown, field: string) => unknown[];
}

const TIMEOUT_MS = 30_000;
const MAX_PAGES = 20;
/** Most model lists show what a model is for only through its name. */
const NOT_FOR_CHAT =
  /embed|rerank|whisper|transcribe|dall-e|moderation|realtime|prompt-guard|^(babbage|davinci|sora)\b|turbo-instruct|\b(tts|image|audio)\b/i;
const MODEL_LISTERS = {
  openai: openAiModels,
  ollama: ollamaModels,
  anthropic: anthropicModels,
  gemini: geminiModels,
};

/** Lists the server's chat models, in its order, with their limits. No model gets loaded by this. */
export async function discoverModels(
  connection: Connection,
  signal: AbortSignal,
): Promise<DiscoveredModel[]> {
  const timeout = AbortSignal.timeout(TIMEOUT_MS);
  const signalOrTimeout = AbortSignal.any([signal, timeout]);
  const server: Server = {
    base: baseUrlOf(connection),
    fetchRequired: (url, body) => fetchJson(connection, url, signalOrTimeout, body),
    fetchOptional: (url, body) =>
      fetchJson(connection, url, signalOrTimeout, body).catch((error: unknown) => {
        if (!(error instanceof BackendError) || error.failure.kind === 'bad-key') throw error;
      }),
    rowsOf(answer, field) {
      const rows = arrayAt(answer, field) ?? arrayAt(answer);
      if (!rows) throw wrongApiError(connection);
      return rows;
    },
  };
  try {
    return (await MODEL_LISTERS[connection.api](server)).filter(({ id }) => id !== '');
  } catch (error) {
    signal.throwIfAborted();
    if (!timeout.aborted) throw error;
    const message = `${serverUrlOf(connection).host} did not answer in ${TIMEOUT_MS / 1_000} s.`;
    throw new BackendError(message, { kind: 'unreachable' });
  }
}

async function openAiModels(server: Server): Promise<DiscoveredModel[]> {
  const rows = server.rowsOf(await server.fetchRequired(`${server.base}/models`), 'data');
  const root = server.base.replace(/\/v1$/, '');
  const isLmStudio = rows.some((row) => valueAt(row, 'owned_by') === 'organization_owner');
  const studioRows = isLmStudio ? arrayAt(await server.fetchOptional(`${root}/api/v0/models`), 'data') : [];

  const models: DiscoveredModel[] = [];
  for (const row of rows) {
    const id = stringAt(row, 'id') ?? '';
    if (valueAt(row, 'owned_by') === 'llamacpp') {
      // Without `autoload=false`, a server that routes between models loads each one that is queried.
      const props = await server.fetchOptional(
        `${root}/props?model=${encodeURIComponent(id)}&autoload=false`,
      );
      models.push({ id, window: countAt(props, 'default_generation_settings', 'n_ctx') });
      continue;
    }
    const studio = studioRows?.find((other) => valueAt(other, 'id') === id);
    if (!isChatModel(studio ?? row, id)) continue;
    models.push({
      id,
      name: stringAt(row, 'name') ?? stringAt(row, 'display_name'),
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

function isChatModel(row: unknown, id: string): boolean {
  if (valueAt(row, 'active') === false || valueAt(row, 'type') === 'embeddings') return false;
  return arrayAt(row, 'architecture', 'output_modalities')?.includes('text') ?? !NOT_FOR_CHAT.test(id);
}

async function ollamaModels({
  base,
  fetchRequired,
  fetchOptional,
  rowsOf,
}: Server): Promise<DiscoveredModel[]> {
  const rows = rowsOf(await fetchRequired(`${base}/tags`), 'models');
  const running = arrayAt(await fetchOptional(`${base}/ps`), 'models');
  const models: DiscoveredModel[] = [];
  for (const id of rows.flatMap((row) => stringAt(row, 'name') ?? [])) {
    const details = await fetchOptional(`${base}/show`, { model: id });
    if (arrayAt(details, 'capabilities')?.includes('completion') === false) continue;
    const info = valueAt(details, 'model_info');
    const largestWindow = countAt(info, `${stringAt(info, 'general.architecture') ?? ''}.context_length`);
    const loaded = running?.find((row) => valueAt(row, 'name') === id);
    const configured = /^num_ctx\s+(\d+)/m.exec(stringAt(details, 'parameters') ?? '')?.[1];
    const window = countAt(loaded, 'context_length') ?? countAt(configured);
    models.push({ id, window: window && Math.min(window, largestWindow ?? Infinity), largestWindow });
  }
  return models;
}

async function anthropicModels(server: Server): Promise<DiscoveredModel[]> {
  const rows = await allPages(server, 'limit=1000', 'data', (page) =>
    valueAt(page, 'has_more') === true ? ['after_id', stringAt(page, 'last_id')] : [],
  );
  return rows.map((row) => ({
    id: stringAt(row, 'id') ?? '',
    name: stringAt(row, 'display_name'),
    window: countAt(row, 'max_input_tokens'),
    outputLimit: countAt(row, 'max_tokens'),
  }));
}

async function geminiModels(server: Server): Promise<DiscoveredModel[]> {
  const rows = await allPages(server, 'pageSize=1000', 'models', (page) => [
    'pageToken',
    stringAt(page, 'nextPageToken'),
  ]);
  return rows
    .filter((row) => arrayAt(row, 'supportedGenerationMethods')?.includes('generateContent'))
    .map((row) => ({
      id: stringAt(row, 'name')?.replace(/^models\//, '') ?? '',
      name: stringAt(row, 'displayName'),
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
  for (let count = 0; count < MAX_PAGES; count++) {
    const page = await server.fetchRequired(url.href);
    rows.push(...server.rowsOf(page, field));
    const [parameter, cursor] = nextOf(page);
    if (!parameter || !cursor) break;
    url.searchParams.set(parameter, cursor);
  }
  return rows;
}
