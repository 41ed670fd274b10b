import { describe, expect, test } from 'vitest';
import { MODELS } from '../../../src/engine/budget/modelTable';
import { BackendError, type Failure, type ReplyEvent } from '../../../src/engine/chat/backend';
import { splitWindow } from '../../../src/engine/chat/windowShares';
import { textOfTokens } from '../../support/packs';
import { chatWith, isSummaryRequest, MODEL, says, type Script, SUMMARY } from './fixtures';

const UNKNOWN = { ...MODEL, window: 1_000_000, inputLimit: 1_000_000, outputLimit: 1_000_000 };
const chatOf = (script: Script, model = UNKNOWN) => chatWith(script, { context: async () => '' }, model);
const asked = (chat: ReturnType<typeof chatOf>) => chat.requests.map(({ maxReplyTokens }) => maxReplyTokens);

function fail(failure: Failure): never {
  throw new BackendError('No.', failure);
}

describe('the length of the reply', () => {
  test.each([
    [3_000, [8_192, 3_000, 3_000]],
    [undefined, [8_192, 4_096, 2_048, 2_048]],
  ])('is learned from a refusal that names %s', async (limit, lengths) => {
    const chat = chatOf(({ maxReplyTokens }) =>
      maxReplyTokens > 3_000 ? fail({ kind: 'reply-limit', limit }) : says('Yes.'),
    );
    expect([await chat.say('One'), await chat.say('Two')]).toEqual([undefined, undefined]);
    expect(asked(chat)).toEqual(lengths);
  });

  test('is not learned from refusals that no length ends', async () => {
    const chat = chatOf(() => fail({ kind: 'reply-limit' }));
    expect((await chat.say('One'))?.message).toBe('No.');
    expect(chat.environment.chatModel.calibration).toEqual({});
  });

  const thinker =
    (tokens: number): Script =>
    (request) => [
      { type: 'thinking' },
      ...(request.maxReplyTokens > tokens
        ? says(isSummaryRequest(request) ? SUMMARY : 'Yes.')
        : [{ type: 'length' } as const]),
    ];

  test.each([
    [UNKNOWN, 10_000, [8_192, 32_768]],
    [MODEL, 2_000, [1_638, 2_867]],
  ])('grows once the thinking has used it up (%#)', async (model, tokens, lengths) => {
    const chat = chatOf(thinker(tokens), model);
    await chat.say('One');
    expect([asked(chat), chat.conversation.messages[1], chat.notices()]).toEqual([
      lengths,
      { role: 'assistant', text: 'Yes.' },
      [],
    ]);
  });

  test('is named when the thinking uses up all there is', async () => {
    const chat = chatOf(thinker(Infinity));
    await chat.say('One');
    expect(chat.notices()).toContain('The model used all 32,768 tokens of its reply on thinking.');
  });

  test('leaves a summary room for thinking', async () => {
    const chat = chatOf(thinker(2_000), MODEL);
    for (let turn = 0; turn < 8; turn++) await chat.say(`${turn} ${textOfTokens(600)}`);
    expect(chat.conversation.summary?.text).toContain('Sessions live in Redis');
  });
});

test('a fault in the server is retried, even after some thinking', async () => {
  const chat = chatOf(function* () {
    yield { type: 'thinking' };
    yield* chat.requests.length < 3 ? fail({ kind: 'server-fault' }) : says('Yes.');
  });
  expect(await chat.say('One')).toBeUndefined();
  expect(chat.sleeps).toEqual([2_000, 4_000]);
  expect(chat.events).toContainEqual({ type: 'status', text: 'The server failed: waiting 2 s (1 of 3)' });
});

test.each([
  [121_000, '3 minutes'],
  [18_000_000, 'about 5 hours'],
])('a rate limit of %i ms is named, and not waited out', async (retryAfterMs, wait) => {
  const chat = chatOf(() => fail({ kind: 'busy', retryAfterMs }));
  expect((await chat.say('One'))?.message).toBe(`No. It asks for a wait of ${wait}.`);
  expect(chat.sleeps).toEqual([]);
});

test('reasoning counts toward the request, unless it is too long to carry', async () => {
  const historyWith = async (tokens: number) => {
    const step: ReplyEvent[] = [
      { type: 'reasoning', reasoning: { source: 's', tokens, content: {} } },
      { type: 'toolCall', call: { id: 'c', name: 'read', input: {} } },
    ];
    const chat = chatOf(() => (chat.requests.length === 1 ? step : says('Yes.')));
    await chat.say('One');
    return chat.events.findLast((event) => event.type === 'request')!.meter.history;
  };
  const bare = await historyWith(0);
  expect([await historyWith(300), await historyWith(200_000)]).toEqual([bare + 300, bare]);
});

test.each(MODELS.filter(({ priceStep }) => priceStep))(
  'a prompt for $id stays under its price step',
  (model) => {
    const { prompt, context, ratio } = splitWindow(model, {}, 0.7);
    expect(prompt * ratio).toBeLessThan(model.priceStep!);
    expect(prompt * ratio).toBeGreaterThan(model.priceStep! * 0.95);
    expect(context).toBeLessThan(prompt * 0.9);
  },
);
