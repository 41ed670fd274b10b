import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { listen } from './listen';

export interface Heard {
  path: string;
  headers: IncomingHttpHeaders;
  body: { model: string; input: string[] };
}

export interface Answer {
  status?: number;
  headers?: Record<string, string>;
  body?: unknown;
}

/** A JSON server that lasts for one test and records its requests in `heard`. Without an answer, a request hangs. */
export async function serve(answer: (request: Heard) => Answer | undefined) {
  const heard: Heard[] = [];
  const { url, close } = await listen(async (request, response) => {
    heard.push({
      path: request.url!,
      headers: request.headers,
      body: (await json(request)) as Heard['body'],
    });
    const reply = answer(heard.at(-1)!);
    if (reply) response.writeHead(reply.status ?? 200, reply.headers).end(JSON.stringify(reply.body));
  });
  onTestFinished(close);
  return { url, heard };
}

export async function unusedPort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}
