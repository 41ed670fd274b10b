import { request as forward } from 'node:http';
import { text } from 'node:stream/consumers';
import { listen } from '../../support/listen';

/** The tiny model has three special tokens, then one for each byte. */
const LETTERS = [...'abcdefghijklmnopqrstuvwxyz '].map((letter) => [letter.charCodeAt(0) + 3, 100]);

/**
 * Passes all through to a llama.cpp server, and biases each answer to letters: the tiny model's random bytes
 * are not UTF-8, so the server would refuse its own answers. A grammar cannot go with tools.
 */
export function inLetters(url: string) {
  return listen(async (request, response) => {
    const body = await text(request);
    forward(url + request.url, { method: request.method }, (reply) => {
      reply.pipe(response.writeHead(reply.statusCode!, reply.headers));
    })
      .on('error', () => response.destroy())
      .end(body && JSON.stringify({ ...JSON.parse(body), logit_bias: LETTERS }));
  });
}
