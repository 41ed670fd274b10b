import { plural } from '../model/numbers';
import type { Counter } from '../model/tokenizer';
import { cutMiddle } from '../tokens/truncate';
import { type Conversation, describeCall, type Message, type Summary } from './conversation';
import type { ChatEnvironment, TurnOptions } from './environment';
import type { RequestPlan } from './requestPlan';
import { type ChatCounter, requestTokens } from './requestTokens';
import { slidingWindow } from './slidingWindow';
import { type CountedRequest, streamReply } from './streamReply';
import { splitWindow, THINKING_TOKENS, type WindowShares } from './windowShares';

interface SummarySize {
  readonly limit: number;
  readonly counter: Counter;
}

const INSTRUCTIONS =
  'Update the summary of a conversation with its new messages. Reply with one line of the form ' +
  '[Project: … | State: … | Remaining: …] and then a few "- " bullets of decisions and facts, most important first.';

const BULLET = /^(?:[-*•]|\d+[.)]) /;

/** The summary reaches this far into the history that still fits, so that most turns need no new one. */
const LOOKAHEAD_SHARE = 0.5;
/** For one update. A larger backlog, as after a switch to a smaller model, gets excerpts instead. */
const MAX_REQUESTS = 6;

const MAX_EXCERPT_LENGTH = 160;
const ASKED = '- Asked: ';
const ANSWERED = '- Answered: ';

/** Extends the summary over every message that `plan` leaves out. If the model fails, excerpts are used. */
export async function updateSummary(
  conversation: Conversation,
  plan: RequestPlan,
  environment: ChatEnvironment,
  options: TurnOptions,
): Promise<Summary | undefined> {
  const { messages } = conversation;
  let summary = conversation.summary;
  if (plan.window.start <= (summary?.covers ?? 0)) return summary;

  const { counter } = plan;
  const ahead = slidingWindow(messages, Math.floor(plan.historyBudget * LOOKAHEAD_SHARE), counter).start;
  const covers = Math.max(plan.window.start, ahead);
  const limit = plan.shares.summary;
  options.onEvent({ type: 'status', text: 'Summarising earlier turns' });
  try {
    for (let requests = 0; (summary?.covers ?? 0) < covers; requests++) {
      if (requests === MAX_REQUESTS) throw new Error('There was too much to summarise at once.');
      summary = await extendSummary(summary, messages.slice(0, covers), limit, environment, options);
    }
    return summary;
  } catch (error) {
    options.signal.throwIfAborted();
    if (!conversation.summary?.extractive) {
      const cause = error instanceof Error ? ` ${error.message}` : '';
      options.onEvent({
        type: 'notice',
        text: `Summarising failed, so excerpts stand in for earlier turns.${cause}`,
      });
    }
    return extractiveSummary(summary, messages.slice(0, covers), { limit, counter });
  }
}

/** Has the model add as many of the next messages to the summary as one request holds. */
async function extendSummary(
  summary: Summary | undefined,
  messages: readonly Message[],
  limit: number,
  environment: ChatEnvironment,
  options: TurnOptions,
): Promise<Summary> {
  const chatModel = environment.summariser ?? environment.chatModel;
  let covers = 0;
  const prepare = (): CountedRequest => {
    const counter = environment.tokenCache.wrap(chatModel.counter);
    const shares = splitWindow(chatModel.model, chatModel.calibration, 0);
    const pending = messages.slice(summary?.covers);
    const { counted, taken } = summaryRequest(summary?.text ?? '', pending, shares, { limit, counter });
    covers = (summary?.covers ?? 0) + taken;
    return counted;
  };
  let reply = '';
  for await (const event of streamReply({ ...options, chatModel, prepare, sleep: environment.sleep })) {
    if (event.type === 'text') reply += event.text;
  }
  return { text: parseSummary(reply, limit, environment.chatModel.counter), covers };
}

function summaryRequest(
  previous: string,
  messages: readonly Message[],
  shares: WindowShares,
  { limit, counter }: { limit: number; counter: ChatCounter },
): { counted: CountedRequest; taken: number } {
  const maxReplyTokens = Math.min(shares.reply, Math.ceil(limit * shares.ratio * 2) + THINKING_TOKENS);
  const requestWith = (text: string): CountedRequest => {
    const messages = [{ role: 'user' as const, text }];
    const request = { system: INSTRUCTIONS, messages, tools: [], maxReplyTokens };
    return { request, tokens: requestTokens(request, counter) };
  };

  let text = `Summary so far:\n${cutMiddle(previous, Math.floor(shares.prompt / 4), counter) || '(none)'}\n\nNew messages:\n`;
  let left = shares.prompt - requestWith(text).tokens;
  const maxPerMessage = Math.floor(left * 0.6);
  let taken = 0;
  for (const message of messages) {
    const calls = message.role === 'assistant' ? (message.toolCalls ?? []) : [];
    const content = [message.text, ...calls.map(describeCall)].join(' ');
    const entry = `[${message.role}] ${cutMiddle(content, message.role === 'tool' ? maxPerMessage >> 3 : maxPerMessage, counter)}\n`;
    left -= counter.count(entry) + 1;
    if (left < 0) break;
    text += entry;
    taken++;
  }
  if (taken === 0) throw new Error("The model's window has no room for a summary.");
  return { counted: requestWith(text), taken };
}

function parseSummary(reply: string, limit: number, counter: Counter): string {
  const lines = reply
    .replace(/^[^]*<\/think>/, '')
    .split('\n')
    .map((line) => line.trim());
  const state = lines.map((line) => /\[[^\]]*\|[^\]]*\]/.exec(line)?.[0]).find(Boolean);
  if (state === undefined) throw new Error('The model did not answer with a summary.');
  const bullets = lines.filter((line) => BULLET.test(line)).map((line) => line.replace(BULLET, '- '));
  return summaryWithin(state, bullets, { limit, counter });
}

/**
 * A summary made of each message's first sentence. When it is too long, excerpts of answers are dropped first, and
 * bullets that a model wrote last.
 */
function extractiveSummary(
  previous: Summary | undefined,
  messages: readonly Message[],
  size: SummarySize,
): Summary {
  const [first = '', ...earlier] = previous?.text.split('\n') ?? [];
  const isModelWritten = first.startsWith('[') && !first.startsWith('[Excerpts');
  const state = isModelWritten ? first : `[Excerpts from ${plural(messages.length, 'earlier message')}]`;
  const bullets = [...new Set([...earlier, ...messages.slice(previous?.covers).flatMap(excerptOf)])];
  const dropOrder = (bullet: string): number =>
    [ASKED, ANSWERED].findIndex((label) => bullet.startsWith(label));
  const byPriority = bullets.toReversed().sort((a, b) => dropOrder(a) - dropOrder(b));
  return { text: summaryWithin(state, bullets, size, byPriority), covers: messages.length, extractive: true };
}

/** The state line, then as many bullets as fit. They are chosen `byPriority`, and keep their own order. */
function summaryWithin(
  state: string,
  bullets: readonly string[],
  { limit, counter }: SummarySize,
  byPriority = bullets,
): string {
  const head = cutMiddle(state, limit, counter);
  const textWith = (count: number): string => {
    const kept = new Set(byPriority.slice(0, count));
    return [head, ...bullets.filter((bullet) => kept.has(bullet))].join('\n');
  };
  let count = 0;
  while (count < byPriority.length && counter.count(textWith(count + 1)) <= limit) count++;
  return textWith(count);
}

function excerptOf({ role, text }: Message): string[] {
  const words = text
    .slice(0, MAX_EXCERPT_LENGTH * 10)
    .replace(/```[^]*?(```|$)/g, ' ')
    .replace(/\s+/g, ' ')
    .trim();
  if (role === 'tool' || words === '') return [];
  const sentence = /^.{20,}?[.!?。](?= |$)/.exec(words)?.[0] ?? words;
  return [(role === 'user' ? ASKED : ANSWERED) + Array.from(sentence).slice(0, MAX_EXCERPT_LENGTH).join('')];
}
