import { APIS, type Connection } from '../../../providers/connection';

export const LIMITS = ['window', 'inputLimit', 'outputLimit'] as const;

export type Limits = Partial<Readonly<Record<(typeof LIMITS)[number], number>>>;

export interface ModelEntry extends Limits {
  readonly id: string;
}

/** One entry of `contextFit.connections`. */
export interface ConnectionEntry extends Pick<Connection, 'api' | 'url'> {
  readonly name: string;
  readonly models: readonly ModelEntry[];
}

/** The ids of the editor's own models start with this, so no connection can have it as its name. */
export const EDITOR_NAME = 'vscode';
export const ADDRESS_RULE = 'an HTTP or HTTPS address with no user name, password or query';

const SETTING = 'contextFit.connections';
const EXAMPLE = '{ "name": "local", "api": "openai", "url": "http://localhost:8080/v1", "models": [] }';

/** Each bad entry is left out, with one line that says why. No line quotes a URL, which may hold a key. */
export function parseConnections(value: unknown): { connections: ConnectionEntry[]; problems: string[] } {
  const connections: ConnectionEntry[] = [];
  if (value === undefined || value === null) return { connections, problems: [] };
  if (!Array.isArray(value))
    return { connections, problems: [`${SETTING} must be a list like [${EXAMPLE}].`] };

  const problems: string[] = [];
  for (const [index, entry] of value.entries()) {
    const parsed = parseEntry(entry, connections);
    if (typeof parsed === 'string') problems.push(`${SETTING}: entry ${index + 1} is left out: ${parsed}.`);
    else connections.push(parsed);
  }
  return { connections, problems };
}

/** The one spelling of an address, under which its key is stored. */
export function addressOf(text: string): string | undefined {
  const typed = text.trim();
  const local = /^(localhost|127(\.\d+){3}|\[::1\])([:/]|$)/i.test(typed);
  const address = typed.includes('://') ? typed : `${local ? 'http' : 'https'}://${typed}`;
  if (!URL.canParse(address)) return undefined;
  const { protocol, username, password, search, origin, pathname } = new URL(address);
  if (!/^https?:$/.test(protocol) || username || password || search) return undefined;
  return origin + pathname.replace(/\/+$/, '');
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The connection, or what is wrong with the entry. */
function parseEntry(entry: unknown, earlier: readonly ConnectionEntry[]): ConnectionEntry | string {
  if (!isRecord(entry)) return `it must be an object like ${EXAMPLE}`;
  if (Object.keys(entry).some((field) => /key|token/i.test(field))) {
    return 'a key does not belong in settings; remove it, and give it to Connect a Model';
  }
  const stray = strayField(entry, ['name', 'api', 'url', 'models']);
  if (stray !== undefined) return stray;

  if (!isLine(entry.name) || entry.name.includes('/'))
    return '"name" must be one line of text without a slash';
  const name = entry.name.trim();
  if (name.toLowerCase() === EDITOR_NAME) return `the name "${EDITOR_NAME}" is for the editor's own models`;
  if (earlier.some((other) => other.name.toLowerCase() === name.toLowerCase())) {
    return `an earlier entry has the name ${JSON.stringify(name)}`;
  }
  const api = APIS.find((known) => known === entry.api);
  if (!api) return `"api" must be one of ${APIS.join(', ')}`;
  const url = typeof entry.url === 'string' ? addressOf(entry.url) : undefined;
  if (url === undefined) return `"url" must be ${ADDRESS_RULE}`;

  const { models = [] } = entry;
  if (!Array.isArray(models)) return '"models" must be a list like [{ "id": "my-model" }]';
  const parsed: ModelEntry[] = [];
  for (const [index, model] of models.entries()) {
    const result = parseModel(model, parsed);
    if (typeof result === 'string') return `in its model ${index + 1}, ${result}`;
    parsed.push(result);
  }
  return { name, api, url, models: parsed };
}

function parseModel(entry: unknown, earlier: readonly ModelEntry[]): ModelEntry | string {
  if (!isRecord(entry)) return 'an object like { "id": "my-model" } is expected';
  const stray = strayField(entry, ['id', ...LIMITS]);
  if (stray !== undefined) return stray;
  if (!isLine(entry.id)) return '"id" must be one line of text';
  let model: ModelEntry = { id: entry.id.trim() };
  if (earlier.some(({ id }) => id === model.id)) return '"id" is that of an earlier model';
  for (const limit of LIMITS) {
    const value = entry[limit];
    if (value === undefined) continue;
    if (typeof value !== 'number' || !Number.isSafeInteger(value) || value < 1) {
      return `"${limit}" must be a whole number above 0, not ${JSON.stringify(value)}`;
    }
    if (value > (model.window ?? Infinity)) return `"${limit}" must not exceed "window"`;
    model = { ...model, [limit]: value };
  }
  return model;
}

function strayField(entry: object, fields: readonly string[]): string | undefined {
  const stray = Object.keys(entry).find((field) => !fields.includes(field));
  return stray === undefined
    ? undefined
    : `${JSON.stringify(stray)} is not one of the fields ${fields.join(', ')}`;
}

function isLine(value: unknown): value is string {
  return typeof value === 'string' && value.trim() !== '' && !/\p{Cc}/u.test(value);
}
