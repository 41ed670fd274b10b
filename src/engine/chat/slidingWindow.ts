import { level } from '../allocate/allowances';
import { sum } from '../model/numbers';
import { cutMiddle } from '../tokens/truncate';
import { lastQuestionIndex, type Message } from './conversation';
import type { ChatCounter } from './requestTokens';

/** The part of a transcript that one request carries. */
export interface HistoryWindow {
  /** Oldest first. The last is the question, with the tool steps after it. */
  readonly exchanges: readonly Exchange[];
  /** The index in the transcript of the first exchange. */
  readonly start: number;
  /** The tokens of the budget that are left. */
  readonly spare: number;
  /** Whether the question, or any other message, lost its middle. */
  readonly cut: { readonly question: boolean; readonly other: boolean };
}

/** A question and all that answered it. */
export interface Exchange {
  /** Of the question, in the transcript. */
  readonly index: number;
  readonly messages: readonly Message[];
  /** With its tool calls and their results, if it has any that `messages` leaves out. */
  readonly withSteps?: readonly Message[];
}

/** A question leaves part of the budget for the answer before it, or for the tool steps after it. */
const MAX_QUESTION_SHARE = 0.8;
const MAX_QUESTION_SHARE_WITH_STEPS = 0.4;
/** Of what the question leaves, the share that its tool steps leave to earlier words. */
const EARLIER_WORDS_SHARE = 0.45;
/** An exchange over this share of the budget is cut to fit, as is the last one. Others that do not fit are dropped. */
const OVERSIZED_SHARE = 0.5;
/** An exchange is not worth cutting to less than this share of the budget. */
const MIN_CUT_SHARE = 0.15;
/** Earlier tool steps leave in batches of this share of their room, since each change ends the cached prefix. */
const BATCH_SHARE = 1 / 3;
const DROPPED_RESULT = '[Left out for want of room.]';

/**
 * Takes the question, its tool steps, and then the words of earlier exchanges from the newest back, while they fit
 * `budget` and as far as index `from`.
 */
export function slidingWindow(
  transcript: readonly Message[],
  budget: number,
  counter: ChatCounter,
  from = 0,
): HistoryWindow {
  const index = Math.max(0, lastQuestionIndex(transcript));
  const asked = transcript.slice(index, index + 1);
  const later = transcript.slice(index + 1).filter(hasContent);
  const share = later.length > 0 ? MAX_QUESTION_SHARE_WITH_STEPS : index > 0 ? MAX_QUESTION_SHARE : 1;
  const question =
    cutToFit(asked, Math.floor(budget * share), counter) ?? cutToFit(asked, budget, counter) ?? asked;
  let spare = budget - counter.countMessages(question);

  const earlier = exchangesNewestFirst(transcript, index, from);
  const steps = stepsWithin(later, spare, earlier, counter);
  spare -= counter.countMessages(steps.messages);

  const exchanges: Exchange[] = [{ index, messages: [...question, ...steps.messages] }];
  let isOtherCut = steps.isCut;
  for (const exchange of earlier) {
    const size = counter.countMessages(exchange.messages);
    if (size <= spare) {
      exchanges.push(exchange);
      spare -= size;
      continue;
    }
    const mayCut = exchange === earlier[0] || size > budget * OVERSIZED_SHARE;
    const messages = mayCut && spare > budget * MIN_CUT_SHARE && cutToFit(exchange.messages, spare, counter);
    if (messages) {
      exchanges.push({ index: exchange.index, messages });
      spare -= counter.countMessages(messages);
      isOtherCut = true;
    }
    break;
  }
  const start = exchanges.at(-1)?.index ?? 0;
  const cut = { question: question !== asked, other: isOtherCut };
  return { exchanges: exchanges.reverse(), start, spare, cut };
}

/** Gives the newest earlier exchanges their tool steps back, within `room` tokens. No step before index `from` returns. */
export function withEarlierSteps(
  exchanges: readonly Exchange[],
  room: number,
  from: number,
  counter: ChatCounter,
): Exchange[] {
  const costs = exchanges.map(({ index, messages, withSteps }) =>
    withSteps && index + 1 >= from ? counter.countMessages(withSteps) - counter.countMessages(messages) : 0,
  );
  const batch = Math.max(1, room * BATCH_SHARE);
  const excess = sum(costs) - room;
  const toDrop = Math.ceil(excess / batch) * batch;
  const newest = costs.findLastIndex((cost) => cost > 0);
  let dropped = 0;
  return exchanges.map((exchange, at) => {
    const cost = costs[at] ?? 0;
    if (!exchange.withSteps || cost <= 0) return exchange;
    if (dropped >= (at === newest ? excess : toDrop)) return { ...exchange, messages: exchange.withSteps };
    dropped += cost;
    return exchange;
  });
}

/** The exchanges between two indexes, each as its question and one answer with all the words of its steps. */
function exchangesNewestFirst(transcript: readonly Message[], before: number, from: number): Exchange[] {
  const exchanges: Exchange[] = [];
  for (let end = before, index = end - 1; index >= from; index--) {
    if (transcript[index]?.role !== 'user') continue;
    const all = transcript.slice(index, end).filter(hasContent);
    end = index;
    if (!all.some(({ role }) => role === 'tool')) {
      exchanges.push({ index, messages: all });
      continue;
    }
    const words = all.flatMap(({ role, text }) => (role === 'assistant' && text.trim() !== '' ? text : []));
    const answer: Message = { role: 'assistant', text: words.join('\n\n') };
    exchanges.push({ index, messages: [...all.slice(0, 1), answer].filter(hasContent), withSteps: all });
  }
  return exchanges;
}

/** The question's own tool steps. The older ones lose their results first, and then their calls. */
function stepsWithin(
  messages: readonly Message[],
  budget: number,
  earlier: readonly Exchange[],
  counter: ChatCounter,
): { messages: Message[]; isCut: boolean } {
  const starts = messages.flatMap(({ role }, at) => (role === 'tool' ? [] : at));
  const [newest, ...older] = starts.map((start, at) => messages.slice(start, starts[at + 1])).reverse();
  if (!newest) return { messages: [], isCut: false };
  const roomBeside = (exchanges: readonly Exchange[]): number => {
    const most = Math.floor(budget * EARLIER_WORDS_SHARE);
    let words = 0;
    exchanges.some((exchange) => (words += counter.countMessages(exchange.messages)) >= most);
    return budget - Math.min(words, most);
  };
  const last =
    cutToFit(newest, roomBeside(earlier.slice(0, 1)), counter) ?? cutToFit(newest, budget, counter) ?? [];
  let left = roomBeside(earlier) - counter.countMessages(last);

  const calls: (readonly Message[])[] = [];
  for (const step of older) {
    const bare = step.map((message) =>
      message.role === 'tool' && message.text.length > DROPPED_RESULT.length
        ? { ...message, text: DROPPED_RESULT }
        : message,
    );
    if (counter.countMessages(bare) > left) break;
    left -= counter.countMessages(bare);
    calls.push(bare);
  }
  const steps = calls.map((bare, at) => {
    const step = older[at] ?? bare;
    left -= counter.countMessages(step) - counter.countMessages(bare);
    return left >= 0 ? step : bare;
  });
  return { messages: [last, ...steps].reverse().flat(), isCut: last !== newest };
}

/** Cuts the longest texts to one size so that the messages fit `limit`. Undefined if that is not enough. */
function cutToFit(
  messages: readonly Message[],
  limit: number,
  counter: ChatCounter,
): readonly Message[] | undefined {
  const sizes = messages.map((message) => counter.countMessages([message]));
  if (sum(sizes) <= limit) return messages;
  const overheads = messages.map((message) => counter.countMessages([{ ...message, text: '' }]));
  const budget = limit - sum(overheads);
  if (budget < messages.length) return undefined;
  const textSizes = sizes.map((size, at) => size - (overheads[at] ?? 0));
  const allowances = level(textSizes, budget);
  return messages.map((message, at) => {
    const allowance = allowances[at] ?? 0;
    return allowance === textSizes[at]
      ? message
      : { ...message, text: cutMiddle(message.text, allowance, counter) };
  });
}

/** Back ends reject an empty answer, which a stop before the first word leaves behind. */
function hasContent(message: Message): boolean {
  return message.role !== 'assistant' || message.text.trim() !== '' || message.toolCalls !== undefined;
}
