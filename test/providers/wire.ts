import type { IncomingHttpHeaders, ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import type { BackendError, ChatRequest, ReplyEvent } from '../../src/engine/chat/backend';
import type { Connection } from '../../src/providers/connection';
import { backendFor } from '../../src/providers/main';
import { listen } from '../support/listen';

export const KEY = 'key-that-stays-private';
export const signal = new AbortController().signal;

export interface Heard {
  path: string;
  headers: IncomingHttpHeaders;
  body?: Record<string, unknown>;
}

export type Reply = (response: ServerResponse, request: Heard) => void;

/** A server of one kind that lasts for one test and keeps what it hears. */
export async function serving(api: Connection['api'], reply: Reply) {
  const heard: Heard[] = [];
  const { url, close } = await listen(async (request, response) => {
    const body = await text(request);
    heard.push({ path: request.url!, headers: request.headers, body: body ? JSON.parse(body) : undefined });
    reply(response, heard.at(-1)!);
  });
  onTestFinished(close);
  return { connection: { api, url, apiKey: KEY }, heard };
}

export function json(body: unknown, status = 200, headers = {}): Reply {
  return (response) =>
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
}

/** In the API's framing, and in pieces that split lines and characters. */
export function stream(api: Connection['api'], chunks: object[], end: 'end' | 'hang' = 'end'): Reply {
  const frames = chunks.map((chunk) => {
    if (api === 'ollama') return `${JSON.stringify(chunk)}\n`;
    return `${'type' in chunk ? `event: ${chunk.type}\n` : ''}data: ${JSON.stringify(chunk)}\n\n`;
  });
  const bytes = Buffer.from(frames.join('') + (api === 'openai' && end === 'end' ? 'data: [DONE]\n\n' : ''));
  return async (response) => {
    response.writeHead(200, {
      'content-type': api === 'ollama' ? 'application/x-ndjson' : 'text/event-stream',
    });
    for (let at = 0; at < bytes.length; at += 23) {
      await new Promise((written) =>
        response.write(bytes.subarray(at, at + 23), () => setImmediate(written)),
      );
    }
    if (end === 'end') response.end();
  };
}

export function question(text = 'Why?'): ChatRequest {
  return { system: 'Be brief.', messages: [{ role: 'user', text }], tools: [], maxReplyTokens: 50 };
}

/** All that comes of one request. */
export async function hear(connection: Connection, request = question(), id = 'model', onEvent = () => {}) {
  const events: ReplyEvent[] = [];
  let error: BackendError | undefined;
  try {
    for await (const event of backendFor(connection, { id, window: 8_192 }).stream(request, signal)) {
      events.push(event);
      onEvent();
    }
  } catch (thrown) {
    error = thrown as BackendError;
  }
  return {
    events,
    error,
    text: events.map((event) => (event.type === 'text' ? event.text : '')).join(''),
    calls: events.flatMap((event) => (event.type === 'toolCall' ? [event.call] : [])),
    promptTokens: events.find((event) => event.type === 'usage')?.promptTokens,
  };
}
