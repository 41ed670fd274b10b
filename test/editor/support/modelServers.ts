import { json } from 'node:stream/consumers';
import { listen } from '../../support/listen';

interface Reply {
  text: string;
  /** What follows the text in place of a proper end. */
  then?: 'hang' | 'cut';
}

/** An OpenAI-compatible chat endpoint on loopback that streams `replies` in turn, and records what it hears. */
export async function startChatServer() {
  const state = {
    replies: [] as Reply[],
    requests: [] as { messages: { role: string; content: string }[] }[],
    /** The paths of all other requests. */
    strays: [] as string[],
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
