import { plural } from '../model/numbers';
import type { Counter } from '../model/tokenizer';
import { cutMiddle } from '../tokens/truncate';
import { revisedConstraints, type RuleChanges } from './constraints';
import {
  type Conversation,
  describeCall,
  lastQuestionIndex,
  type Message,
  type Summary,
} from './conversation';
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
  '[Project: … | State: … | Remaining: …] and then a few "- " bullets of decisions and facts, most important first. ' +
  'Then, for each lasting instruction that the user gave in the new messages, such as a style or a language, add a ' +
  'line "Rule: " with their exact words. For each rule that they withdrew or replaced, or that was only for one ' +
  'step, add a line "Lifted: " with its exact words.';

const BULLET = /^(?:[-*•]|\d+[.)]) /;
const RULE_LINE = /^(?:[-*•] |\d+[.)] )?\**(rule|lifted)\**:\** *["“]?(.+?)["”]?$/i;

/** The summary reaches this far into the history that still fits, so that most turns need no new one. */
const LOOKAHEAD_SHARE = 0.5;
/** For one update. A larger backlog, as after a switch to a smaller model, gets excerpts instead. */
const MAX_REQUESTS = 6;

const MAX_EXCERPT_LENGTH = 160;
const ASKED = '- Asked: ';
const ANSWERED = '- Answered: ';

/**
 * Extends the summary over every message that `plan` leaves out, and revises the constraints by those messages. If
 * the model fails, excerpts are used.
 */
export async function updateSummary(
  conversation: Conversation,
  plan: RequestPlan,
  environment: ChatEnvironment,
  options: TurnOptions,
): Promise<Conversation> {
  const { messages } = conversation;
  let { summary, constraints } = conversation;
  const { counter } = plan;
  const asked = messages.slice(0, lastQuestionIndex(messages) + 1);
  const ahead = slidingWindow(asked, Math.floor(plan.historyBudget * LOOKAHEAD_SHARE), counter).start;
  const covers = Math.max(plan.window.start, ahead);
  const limit = plan.shares.summary;
  options.onEvent({ type: 'status', text: 'Summarising earlier turns' });
  try {
    for (let requests = 0; (summary?.covers ?? 0) < covers; requests++) {
      if (requests === MAX_REQUESTS) throw new Error('There was too much to summarise at once.');
      const soFar = { ...conversation, summary, constraints };
      const extended = await extendSummary(soFar, covers, limit, environment, options);
      constraints = withRules(soFar, extended, { limit, counter }, options);
      summary = extended.summary;
    }
  } catch (error) {
    options.signal.throwIfAborted();
    if (!conversation.summary?.extractive) {
      const cause = error instanceof Error ? ` ${error.message}` : '';
      options.onEvent({
        type: 'notice',
        text: `Summarising failed, so excerpts stand in for earlier turns.${cause}`,
      });
    }
    summary = extractiveSummary(summary, messages.slice(0, covers), { limit, counter });
  }
  return { ...conversation, summary, constraints };
}

/** The constraints after one more summary. The user is told of each change, and can correct it. */
function withRules(
  { messages, constraints, summary: previous }: Conversation,
  { summary, rules }: { summary: Summary; rules: RuleChanges },
  { limit, counter }: SummarySize,
  { onEvent }: TurnOptions,
): string[] {
  const userTexts = (start?: number, end?: number): string[] =>
    messages.slice(start, end).flatMap(({ role, text }) => (role === 'user' ? text : []));
  const revised = revisedConstraints(constraints, rules, {
    summarised: userTexts(previous?.covers, summary.covers),
    later: userTexts(summary.covers),
  });
  const kept = constraints.filter((rule) => revised.includes(rule));
  const added: string[] = [];
  const refused: string[] = [];
  // The system prompt is never cut, so a model that finds a rule in every message must not fill it.
  for (const rule of revised.filter((rule) => !kept.includes(rule)))
    (counter.count([...kept, ...added, rule].join('\n')) <= limit ? added : refused).push(rule);
  const tell = (title: string, list: readonly string[]): void => {
    const quotes = list.map((rule) => `“${rule}”`).join(', ');
    if (quotes !== '') onEvent({ type: 'notice', text: `${title}: ${quotes}` });
  };
  tell('Now a constraint, sent with every request', added);
  tell('No room for more constraints, so not kept as one', refused);
  tell(
    'No longer a constraint',
    constraints.filter((rule) => !kept.includes(rule)),
  );
  return [...kept, ...added];
}

/** Has the model add as many of the next messages to the summary as one request holds. */
async function extendSummary(
  { summary, messages, constraints }: Conversation,
  end: number,
  limit: number,
  environment: ChatEnvironment,
  options: TurnOptions,
): Promise<{ summary: Summary; rules: RuleChanges }> {
  const chatModel = environment.summariser ?? environment.chatModel;
  let covers = 0;
  const prepare = (): CountedRequest => {
    const counter = environment.tokenCache.wrap(chatModel.counter);
    const shares = splitWindow(chatModel.model, chatModel.calibration, 0);
    const pending = messages.slice(summary?.covers, end);
    const previous = [summary?.text ?? '(none)', ...constraints.map((rule) => `Rule: ${rule}`)].join('\n');
    const { counted, taken } = summaryRequest(previous, pending, shares, { limit, counter });
    covers = (summary?.covers ?? 0) + taken;
    return counted;
  };
  let reply = '';
  for await (const event of streamReply({ ...options, chatModel, prepare, sleep: environment.sleep })) {
    if (event.type === 'text') reply += event.text;
  }
  const { text, rules } = parseSummary(reply, limit, environment.chatModel.counter);
  return { summary: { text, covers }, rules };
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

  let text = `Summary so far:\n${cutMiddle(previous, Math.floor(shares.prompt / 4), counter)}\n\nNew messages:\n`;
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

function parseSummary(reply: string, limit: number, counter: Counter): { text: string; rules: RuleChanges } {
  const lines = reply
    .replace(/^[^]*<\/think>/, '')
    .split('\n')
    .map((line) => line.trim());
  const state = lines.map((line) => /\[[^\]]*\|[^\]]*\]/.exec(line)?.[0]).find(Boolean);
  if (state === undefined) throw new Error('The model did not answer with a summary.');
  const bullets = lines
    .filter((line) => BULLET.test(line) && !RULE_LINE.test(line))
    .map((line) => line.replace(BULLET, '- '));
  const quotesAfter = (label: string): string[] =>
    lines.flatMap((line) => {
      const [, found = '', quote = ''] = RULE_LINE.exec(line) ?? [];
      return found.toLowerCase() === label ? quote : [];
    });
  const rules = { stated: quotesAfter('rule'), lifted: quotesAfter('lifted') };
  return { text: summaryWithin(state, bullets, { limit, counter }), rules };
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
