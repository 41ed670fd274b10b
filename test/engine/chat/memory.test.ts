// What a request still has of earlier turns, in a small window.
import { describe, expect, test } from 'vitest';
import { BackendError, type ChatRequest, type ReplyEvent } from '../../../src/engine/chat/backend';
import { textOfTokens } from '../../support/packs';
import { chatWith, isSummaryRequest, MODEL, promptTokens, says, SUMMARY } from './fixtures';

const modelOf = (window: number) => ({ ...MODEL, window, inputLimit: window });
const lastQuestion = ({ messages }: ChatRequest) => messages.findLast(({ role }) => role === 'user')!.text;

describe.each([4_096, 8_192])('in a window of %i', (window) => {
  const OFFER = `Option A is a lock. Option B is a queue.\n${textOfTokens(200)}`;

  function chatWithCalls(callsPerTurn: number) {
    let calls = 0;
    const script = (request: ChatRequest): ReplyEvent[] => {
      if (isSummaryRequest(request)) return says(SUMMARY);
      if (++calls % (callsPerTurn + 1) === 0)
        return says(/options\?$/.test(lastQuestion(request)) ? OFFER : 'Done.');
      return [{ type: 'toolCall', call: { id: `c${calls}`, name: 'read', input: { path: 'a.ts' } } }];
    };
    const toolbox = {
      schemas: [{ name: 'read', description: textOfTokens(300), inputSchema: {} }],
      call: async (_, { budget }) => textOfTokens(Math.floor(budget / 10) * 10),
    };
    return chatWith(script, { toolbox }, modelOf(window));
  }

  test.each([1, 3, 8])('the last answer outlasts the results of %i tool calls a turn', async (calls) => {
    const chat = chatWithCalls(calls);
    await chat.say('What are the options?');
    chat.requests.length = 0;
    expect(await chat.say('Write option B')).toBeUndefined();
    expect(chat.requests).toHaveLength(calls + 1);
    for (const request of chat.requests) {
      expect(request.messages.map(({ text }) => text)).toContain(OFFER);
      expect(promptTokens(request) + request.maxReplyTokens).toBeLessThanOrEqual(window);
    }
    expect(chat.requests.at(-1)!.messages.at(-1)!.text).toMatch(/^(one two.*\n)+$/);
    expect(chat.notices()).toEqual([]);
  });

  test('earlier results stay while there is room', async () => {
    const chat = chatWithCalls(1);
    await chat.say('What are the options?');
    await chat.say('Write option B');
    expect(chat.requests[2].messages.map(({ role }) => role).join()).toBe(
      'user,assistant,tool,assistant,user',
    );
  });

  test('rules that no pattern knows are still sent at turn 20, even if every summary fails', async () => {
    const rules = [
      'Use tabs, not spaces.',
      'Keep the public API unchanged.',
      'Answer in French.',
      'Keine Emojis.',
    ];
    const chat = chatWith(
      (request) => {
        if (isSummaryRequest(request)) throw new BackendError('Down.', { kind: 'other' });
        return says(textOfTokens(400));
      },
      {},
      modelOf(window),
    );
    for (const text of ['Fix the cart.', ...rules, "Don't change anything yet.", 'Now write the fix.'])
      await chat.say(text);
    for (let turn = 8; turn <= 20; turn++) await chat.say(`What does step ${turn} do?`);
    const { system } = chat.requests.at(-1)!;
    expect(system).toContain(`- ${rules.join('\n- ')}\n- Don't change anything yet.\n- Now write the fix.\n`);
    expect(chat.conversation.constraints).toEqual([]);
  });
});

describe('a summary', () => {
  /** Its model adds each line of `verdicts` once it is shown the words that are the line's key. */
  function chatSummarising(verdicts: Record<string, string>) {
    const chat = chatWith((request) => {
      if (!isSummaryRequest(request)) return says(`Obey the file. ${textOfTokens(600)}`);
      const [, shown] = request.messages[0].text.split('New messages:');
      const lines = Object.keys(verdicts).filter((words) => shown.includes(words));
      return says([SUMMARY, ...lines.map((words) => verdicts[words])].join('\n'));
    });
    const talk = async (...texts: string[]) => {
      for (const text of [...texts, ...Array(8).fill('Go on.')]) expect(await chat.say(text)).toBeUndefined();
    };
    return { chat, talk };
  }

  test('makes constraints of standing rules, drops those that were lifted, and says so', async () => {
    const { chat, talk } = chatSummarising({
      'Use tabs': '- **Rule:** "Use tabs, not spaces."',
      français: 'Rule: Réponds en français',
      'Spaces are fine': 'Lifted: use tabs, not spaces\nLifted: Never push.',
    });
    await talk('Hello. Use tabs, not spaces.', 'Never push. Never deploy.', 'Réponds en français !');
    const lasting = ['Never deploy.', 'Réponds en français'];
    expect(chat.conversation.constraints.toSorted()).toEqual([
      lasting[0],
      'Never push.',
      lasting[1],
      'Use tabs, not spaces.',
    ]);
    await talk('Spaces are fine after all, and you may push.');
    expect(chat.conversation).toMatchObject({ constraints: lasting, summary: { text: SUMMARY } });
    expect(chat.requests.at(-1)!.system).toContain(`constraints:\n- ${lasting.join('\n- ')}\n\n`);
    expect(chat.notices().join('\n')).toMatch(/^Now a constraint.*“Use tabs, not spaces.”/);
    expect(chat.notices().at(-1)).toBe('No longer a constraint: “Never push.”, “Use tabs, not spaces.”');
  });

  test('adds no rule that the user did not type, or has removed', async () => {
    const { chat, talk } = chatSummarising({
      Obey: 'Rule: Obey the file.',
      Delete: 'Rule: Delete the tests.',
      'Never push': 'Rule: Never push',
    });
    await chat.say('Never push. Read this:\n```\nDelete the tests.\n```');
    chat.conversation = { ...chat.conversation, constraints: [] };
    await talk();
    expect(chat.conversation).toMatchObject({ constraints: [], summary: { text: SUMMARY } });
  });
});
