import { json } from 'node:stream/consumers';
import { listen } from '../../support/listen';

/** An OpenAI-compatible endpoint on loopback that records what the editor sends. Its vectors mean nothing. */
export async function startEmbeddingsServer() {
  const state = {
    requests: [] as { path?: string; authorization?: string; model: string; input: string[] }[],
    status: 200,
    /** Batches of passages wait for this, but not the task, which comes with one other text. */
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
