import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BackendError, type ChatRequest, type ReplyEvent } from '../../../src/engine/chat/backend';
import { textOfTokens } from '../../support/packs';
import { chatWith, isSummaryRequest, promptTokens, says, SUMMARY } from './fixtures';

const OBJECTIVE = 'Move the shop to the new payment provider.';
const CONSTRAINT = 'Never touch production.';
const SAFETY = 'Do not print secrets.';

test('300 turns with huge pastes and tool outputs stay within 8,192 tokens and keep the system prompt', async () => {
  const rolls = fc.sample(fc.noBias(fc.nat(99)), { seed: 5, numRuns: 10_000 });
  const roll = () => rolls.pop()!;
  const sized = (most: number) => textOfTokens(10 + Math.floor((roll() * most) / 1_000) * 10);
  let calls = 0;
  const script = (request: ChatRequest): ReplyEvent[] => {
    if (isSummaryRequest(request)) {
      if (roll() < 15) throw new BackendError('The server is down.', { kind: 'unreachable' });
      return says(SUMMARY + '\n- A long-winded fact follows here.'.repeat(roll() * 2));
    }
    if (roll() >= 30) return says(sized(roll() < 20 ? 1_600 : 200));
    const count = 1 + (roll() % 3);
    return Array.from({ length: count }, () => ({
      type: 'toolCall',
      call: { id: `c${calls++}`, name: 'read', input: { path: 'a' } },
    }));
  };
  const chat = chatWith(script, {
    settings: {
      standing: [{ name: 'AGENTS.md', text: SAFETY }],
      concise: true,
      metadataFirst: false,
      contextShare: 0.3,
    },
    toolbox: {
      schemas: [{ name: 'read', description: textOfTokens(300), inputSchema: { type: 'object' } }],
      call: async () => sized(roll() < 30 ? 30_000 : 500),
    },
  });

  let constraintFrom = Infinity;
  for (let turn = 1; turn <= 300; turn++) {
    if (turn === 3) constraintFrom = chat.requests.length;
    const paste = roll() < 15 ? `\n${roll() < 50 ? sized(60_000) : '日本語😀 '.repeat(5_000)}\n` : ' ';
    const text =
      turn === 1 ? OBJECTIVE : turn === 3 ? `Go on. ${CONSTRAINT}` : `Question ${turn}:${paste}what now?`;
    expect(await chat.say(text)).toBeUndefined();
    const asked = chat.requests.at(-1)!.messages.findLast(({ role }) => role === 'user')!.text;
    expect(asked.endsWith(text.slice(-9))).toBe(true);
  }

  chat.requests.forEach((request, index) => {
    expect(promptTokens(request) + request.maxReplyTokens).toBeLessThanOrEqual(8_192);
    if (isSummaryRequest(request)) return;
    const { system, messages } = request;
    for (const part of [OBJECTIVE, SAFETY, ...(index >= constraintFrom ? [CONSTRAINT] : [])])
      expect(system).toContain(part);
    expect(messages[0].role).toBe('user');
    expect(messages.filter(({ text }) => text.includes('<file path="big.txt">'))).toHaveLength(1);
    const called = messages.flatMap((message) => (message.role === 'assistant' && message.toolCalls) || []);
    const answered = messages.flatMap((message) => (message.role === 'tool' ? message.callId : []));
    expect(answered).toEqual(called.map(({ id }) => id));
  });
  expect(chat.conversation.messages.filter(({ role }) => role === 'user')).toHaveLength(300);
  expect(chat.requests.at(-1)!.system).toMatch(/Summary of earlier turns:\n\[Project: shop/);
  expect(calls).toBeGreaterThan(100);
  expect(new Set(chat.notices())).toContain(
    'Your message is too long for the window, so its middle was left out of the request.',
  );
}, 120_000);
