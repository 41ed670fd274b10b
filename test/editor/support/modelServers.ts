// Servers on loopback that stand in for a model's, or stand in front of one.
import { request as forward } from 'node:http';
import { json, text } from 'node:stream/consumers';
import { listen } from '../../support/listen';

interface Reply {
  text: string;
  /** What follows the text in place of a proper end. */
  then?: 'hang' | 'cut';
}

/** An OpenAI-compatible chat endpoint on loopback that streams `replies` in turn, and records its requests. */
export async function startChatServer() {
  const state = {
    replies: [] as Reply[],
    requests: [] as { messages: { role: string; content: string }[] }[],
    /** The paths of all other requests. */
    strays: [] as string[],
    /** How many replies are being held open. */
    hanging: 0,
  };
  const { url, close } = await listen(async (request, response) => {
    if (request.url !== '/v1/chat/completions') {
      state.strays.push(request.url!);
      return response.writeHead(404).end();
    }
    state.requests.push((await json(request)) as (typeof state.requests)[number]);
    const { text, then } = state.replies.shift() ?? { text: 'Noted.' };
    const event = (choice: object) => `data: ${JSON.stringify({ choices: [{ index: 0, ...choice }] })}\n\n`;
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const content of text.split(/(?<= )/)) response.write(event({ delta: { content } }));
    if (then === 'hang') {
      state.hanging++;
      response.on('close', () => state.hanging--);
    } else if (then === 'cut') response.socket!.end();
    else response.end(`${event({ delta: {}, finish_reason: 'stop' })}data: [DONE]\n\n`);
  });
  return Object.assign(state, { url: `${url}/v1`, close });
}

/** An OpenAI-compatible endpoint on loopback that records what the editor sends. Its vectors mean nothing. */
export async function startEmbeddingsServer() {
  const state = {
    requests: [] as { path?: string; authorization?: string; model: string; input: string[] }[],
    status: 200,
    /** Requests with more than two texts wait for this. The task's own request has only two. */
    gate: Promise.resolve(),
  };
  const { url, close } = await listen(async (request, response) => {
    const { model, input } = (await json(request)) as { model: string; input: string[] };
    state.requests.push({ path: request.url, authorization: request.headers.authorization, model, input });
    if (input.length > 2) await state.gate;
    const data = input.map((text, index) => ({ index, embedding: [1, text.length % 7, text.length % 3] }));
    response.writeHead(state.status, { 'content-type': 'application/json' });
    response.end(JSON.stringify(state.status === 200 ? { data } : { error: { message: 'Not now.' } }));
  });
  return Object.assign(state, { url: `${url}/v1`, close });
}

/** The tiny model has three special tokens, then one for each byte. */
const LETTERS = [...'abcdefghijklmnopqrstuvwxyz '].map((letter) => [letter.charCodeAt(0) + 3, 100]);

/**
 * Forwards every request to the llama.cpp server at `url`, and biases each answer to letters: the tiny model's random bytes
 * are not UTF-8, so the server would refuse its own answers. A grammar would do the same, but not with tools.
 */
export function startLettersProxy(url: string) {
  return startProxy(url, (body) => ({ ...body, logit_bias: LETTERS }));
}

const [END_TOKEN, TOOL_CALL_TOKEN] = [2, 259];
const NO_PADDING = [...' \t\n'].map((space) => [space.charCodeAt(0) + 3, -50]);

/**
 * Makes a llama.cpp server that `serves: 'tools'` answer each question by reading `path`, and each result with letters.
 * It only narrows the model's choice: the server writes, parses and streams the call.
 */
export async function startToolCallProxy(url: string, path: string) {
  const requests: {
    role: string;
    content: string;
    tool_call_id?: string;
    tool_calls?: { id: string }[];
  }[][] = [];
  const proxy = await startProxy(url, (body) => {
    requests.push(body.messages);
    if (body.messages.at(-1).role === 'tool') return { ...body, logit_bias: LETTERS };
    const read = body.tools.find((tool) => tool.function.name === 'read');
    const parameters = { type: 'object', properties: { path: { const: path } }, required: ['path'] };
    return {
      ...body,
      tools: [{ ...read, function: { ...read.function, parameters } }],
      tool_choice: 'required',
      parallel_tool_calls: false,
      logit_bias: [[END_TOKEN, 100], [TOOL_CALL_TOKEN, 50], ...NO_PADDING],
    };
  });
  return { ...proxy, requests };
}

function startProxy(url: string, change: (body) => object) {
  return listen(async (request, response) => {
    const body = await text(request);
    forward(url + request.url, { method: request.method }, (reply) => {
      reply.pipe(response.writeHead(reply.statusCode!, reply.headers));
    })
      .on('error', () => response.destroy())
      .end(body && JSON.stringify(change(JSON.parse(body))));
  });
}
