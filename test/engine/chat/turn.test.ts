import { describe, expect, test } from 'vitest';
import { BackendError, type Failure } from '../../../src/engine/chat/backend';
import { withoutLastAnswer, withPin } from '../../../src/engine/chat/conversation';
import { splitWindow } from '../../../src/engine/chat/windowShares';
import { textOfTokens } from '../../support/packs';
import { chatWith, isSummaryRequest, MODEL, promptTokens, says, type Script, SUMMARY } from './fixtures';

const fail = (failure: Failure, message = 'No.') => {
  throw new BackendError(message, failure);
};
const talkative: Script = (request) => says(isSummaryRequest(request) ? SUMMARY : textOfTokens(500));
const TOOLBOX = {
  schemas: [{ name: 'read', description: 'Reads.', inputSchema: {} }],
  call: async () => 'text',
};

async function talk(chat: ReturnType<typeof chatWith>, turns: number) {
  for (let turn = 1; turn <= turns; turn++)
    expect(await chat.say(`This is question number ${turn}.`)).toBeUndefined();
}

test('the window splits 30/20/50, and the reply keeps to the output limit', () => {
  const model = { ...MODEL, window: 100_000, inputLimit: 100_000, outputLimit: 50_000 };
  expect(splitWindow(model, {}, 0.3)).toMatchObject({ context: 30_000, reply: 20_000, prompt: 78_000 });
  expect(splitWindow({ ...model, outputLimit: 4_000 }, {}, 0.5)).toMatchObject({
    context: 50_000,
    reply: 4_000,
  });
  expect(splitWindow({ ...model, inputLimit: 40_000 }, {}, 0.3)).toMatchObject({
    context: 15_000,
    prompt: 38_000,
  });
});

test("the meter's parts add up to no less than the prompt", async () => {
  const chat = chatWith(talkative, { toolbox: TOOLBOX });
  await talk(chat, 10);
  const { request, meter } = chat.events.findLast((event) => event.type === 'request')!;
  const parts = [meter.instructions, meter.summary, meter.context, meter.history, meter.tools];
  expect(parts.every((part) => part > 0)).toBe(true);
  const total = parts.reduce((a, b) => a + b);
  expect(total).toBeGreaterThanOrEqual(promptTokens(request));
  expect(total + meter.reply).toBeLessThanOrEqual(8_192);
});

describe('the system prompt', () => {
  test('keeps a pinned message after it has left the window', async () => {
    const chat = chatWith(talkative);
    await talk(chat, 2);
    chat.conversation = withPin(chat.conversation, 2, true);
    for (let turn = 0; turn < 12; turn++) await chat.say('More.');
    const { system, messages } = chat.requests.at(-1)!;
    expect(system).toContain('[user] This is question number 2.');
    expect(JSON.stringify(messages)).not.toContain('number 2.');
  });

  test('that takes room from the files says so, also when they no longer fit', async () => {
    const standing = [{ name: 'AGENTS.md', text: textOfTokens(4_000) }];
    const settings = { standing, concise: false, metadataFirst: false, contextShare: 0.3 };
    const squeezed = /leaves the files 1,\d{3} of their 2,457 tokens\. .* is AGENTS.md \(4,00\d\)\./;
    const chat = chatWith(talkative, { settings });
    await talk(chat, 1);
    expect(chat.notices()).toEqual([expect.stringMatching(squeezed)]);

    const pinned = chatWith(talkative, { settings, context: () => Promise.reject(new Error('Cannot fit.')) });
    expect((await pinned.say('Hello'))?.message).toMatch(squeezed);

    const small = chatWith(talkative, { settings, context: async () => textOfTokens(100) });
    await talk(small, 1);
    expect(small.notices()).toEqual([]);
  });

  test('that is too large is an error that names its parts, and nothing is sent', async () => {
    const standing = [{ name: 'AGENTS.md', text: textOfTokens(7_000) }];
    const chat = chatWith(talkative, {
      settings: { standing, concise: false, metadataFirst: false, contextShare: 0.3 },
    });
    expect((await chat.say('Hello'))?.message).toMatch(
      /too large for the 8,192-token window: the system instructions \(\d+\), the objective \(\d+\), and AGENTS.md \(7,00\d\)/,
    );
    expect(chat.requests).toEqual([]);
    expect(chat.conversation.messages).toEqual([{ role: 'user', text: 'Hello' }]);
  });
});

describe('the summary', () => {
  test('is recursive, by the cheaper model, and not needed on every turn', async () => {
    const cheaper = chatWith(talkative);
    const chat = chatWith(talkative, { summariser: cheaper.environment.chatModel });
    await talk(chat, 30);
    expect(chat.requests.some(isSummaryRequest)).toBe(false);
    expect(cheaper.requests.length).toBeLessThan(12);
    expect(cheaper.requests[0].messages[0].text).toContain('question number 1.');
    expect(cheaper.requests[1].messages[0].text).toContain(`Summary so far:\n${SUMMARY}`);
  });

  test.each([
    ['fails', () => fail({ kind: 'other' })],
    ['gives no summary', () => says('Hello!')],
  ])('is made of excerpts, with one notice, when the model %s', async (_, summarise) => {
    const chat = chatWith((request) => (isSummaryRequest(request) ? summarise() : talkative(request)));
    await talk(chat, 12);
    expect(chat.conversation.summary).toMatchObject({
      extractive: true,
      text: expect.stringContaining('- Asked: This is question number 1.'),
    });
    expect(chat.notices()).toEqual([expect.stringContaining('excerpts stand in')]);
  });
});

test('a long message has the room that the context leaves, and the user is told of a later cut', async () => {
  const chat = chatWith(talkative, { context: async () => '' });
  await chat.say(textOfTokens(4_500));
  expect([chat.requests[0].messages[0].text, chat.notices()]).toEqual([textOfTokens(4_500), []]);
  await chat.say(textOfTokens(2_000));
  expect(chat.notices()).toEqual([expect.stringMatching(/^An earlier message is too long/)]);
});

test("a summary is read past the model's thinking, and its bullets outlast excerpts", async () => {
  let summaries = 0;
  const first = `<think>[Project: … | State: …]\n- hmm</think>\n${SUMMARY.replace('- ', '1. ')}`;
  const chat = chatWith((request) =>
    isSummaryRequest(request) ? says(summaries++ === 0 ? first : '') : talkative(request),
  );
  await talk(chat, 60);
  expect(chat.conversation.summary).toMatchObject({
    extractive: true,
    text: expect.stringContaining(`${SUMMARY}\n`),
  });
});

describe('errors', () => {
  test('in a tiny window too, a refusal without figures corrects the estimate and leaves the window', async () => {
    const script: Script = (request) =>
      promptTokens(request) * 1.6 + request.maxReplyTokens > 1_024
        ? fail({ kind: 'too-long' })
        : says('Done.');
    const chat = chatWith(script, { context: async () => '' }, { ...MODEL, window: 1_024 });
    expect(await chat.say(textOfTokens(3_000))).toBeUndefined();
    expect(chat.environment.chatModel.calibration).toEqual({ ratio: expect.closeTo(1.7, 0.7) });
  });

  test('a refusal that no smaller request mends is shown as it is, and teaches nothing', async () => {
    const chat = chatWith(() => fail({ kind: 'too-long' }, 'Monthly token limit reached.'));
    expect((await chat.say('Hi'))?.message).toBe('Monthly token limit reached.');
    expect(chat.environment.chatModel.calibration).toEqual({});
  });

  test("a gateway's hidden prompt is not taken for a ratio", async () => {
    const script: Script = (request) => [
      ...says('Hi'),
      { type: 'usage', promptTokens: promptTokens(request) + 3_000 },
    ];
    const chat = chatWith(script, { context: async () => textOfTokens(200) }, { ...MODEL, window: 16_000 });
    await talk(chat, 1);
    expect(chat.environment.chatModel.calibration).toEqual({});
  });

  test.each([
    ['figures', (prompt: number) => ({ promptTokens: prompt, limit: 4_096 })],
    ['the limit alone', () => ({ limit: 4_096 })],
    ['no figures', () => ({})],
  ])('a smaller window and a denser tokenizer are learned from refusals with %s', async (_, figures) => {
    let refusals = 0;
    const chat = chatWith((request) => {
      const prompt = promptTokens(request) * 2;
      if (prompt + request.maxReplyTokens <= 4_096)
        return [...says(SUMMARY), { type: 'usage', promptTokens: prompt }];
      refusals++;
      return fail({ kind: 'too-long', ...figures(prompt) });
    });
    await talk(chat, 40);
    expect(refusals).toBeGreaterThan(0);
    expect(refusals).toBeLessThan(7);
    expect(chat.environment.chatModel.calibration.ratio).toBeGreaterThan(1.7);
  });

  test('a rate limit is waited out as told, visibly, three times at most', async () => {
    let busy = 2;
    const chat = chatWith(() =>
      busy-- > 0 ? fail({ kind: 'busy', retryAfterMs: 7_000 }, 'Slow down.') : says('Done.'),
    );
    expect(await chat.say('One')).toBeUndefined();
    expect(chat.sleeps).toEqual([7_000, 7_000]);
    expect(chat.events).toContainEqual({ type: 'status', text: 'The server is busy: waiting 7 s (2 of 3)' });
    busy = 9;
    expect((await chat.say('Two'))?.message).toBe('Slow down.');
    expect(chat.sleeps).toHaveLength(5);
  });

  test('a stream cut midway keeps the question and the partial answer, and a retry drops only the answer', async () => {
    const chat = chatWith(function* () {
      yield* says('The cause is');
      fail({ kind: 'too-long' }, 'Cut off.');
    });
    expect((await chat.say('Why?'))?.message).toBe('Cut off.');
    const question = { role: 'user', text: 'Why?' };
    expect(chat.conversation.messages).toEqual([
      question,
      { role: 'assistant', text: 'The cause is', unfinished: 'broken' },
    ]);
    expect(withoutLastAnswer(chat.conversation).messages).toEqual([question]);
  });

  test('a stop is no error and keeps what came', async () => {
    const controller = new AbortController();
    const chat = chatWith(function* () {
      yield* says('So far');
      controller.abort();
    });
    expect(await chat.say('Why?', controller.signal)).toBeUndefined();
    expect(chat.conversation.messages[1]).toEqual({
      role: 'assistant',
      text: 'So far',
      unfinished: 'stopped',
    });
  });
});

describe('tools', () => {
  const settings = { standing: [], concise: false, metadataFirst: true, contextShare: 0.3 };

  test('metadata first sends only the map', async () => {
    const chat = chatWith(talkative, { settings, toolbox: TOOLBOX });
    await talk(chat, 1);
    expect(chat.requests[0].messages[0].text).toMatch(/big\.txt\n<\/map>\n\nThis is question/);
  });

  test('a model that takes none gets the files instead, and the user is told', async () => {
    const chat = chatWith(
      (request) => (request.tools.length > 0 ? fail({ kind: 'no-tools' }) : says('Done.')),
      { settings, toolbox: TOOLBOX },
    );
    await talk(chat, 1);
    expect(chat.requests.at(-1)!.messages[0].text).toContain('<file path="big.txt">');
    expect(chat.notices()).toEqual([expect.stringContaining('takes no tools')]);
  });

  test('more calls than the window holds are thinned, and a model that then refuses tools gets them as text', async () => {
    const calls = Array.from(
      { length: 40 },
      (_, id) => ({ type: 'toolCall', call: { id: `${id}`, name: 'read', input: {} } }) as const,
    );
    const script: Script = ({ messages, tools }) =>
      messages.length === 1 ? calls : tools.length > 0 ? fail({ kind: 'no-tools' }) : says('Done.');
    const chat = chatWith(script, { toolbox: TOOLBOX }, { ...MODEL, window: 2_600 });
    await talk(chat, 1);
    expect(chat.requests[1].messages.at(-1)).toMatchObject({ role: 'tool', text: 'text' });
    expect(chat.requests[2].messages.at(-1)).toMatchObject({ role: 'user', text: '(result)\ntext' });
    expect(chat.notices()).toEqual([expect.stringContaining('only the first were run')]);
  });

  test('a model that never stops calling them is stopped', async () => {
    const chat = chatWith(() => [{ type: 'toolCall', call: { id: 'c', name: 'read', input: {} } }], {
      toolbox: TOOLBOX,
    });
    await talk(chat, 1);
    expect(chat.requests).toHaveLength(12);
    expect(chat.notices()).toEqual([expect.stringContaining('Stopped after 12 rounds')]);
  });
});
