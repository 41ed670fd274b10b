import { level } from '../allocate/allowances';
import { sum } from '../model/numbers';
import { cutMiddle } from '../tokens/truncate';
import { lastQuestionIndex, type Message } from './conversation';
import type { ChatCounter } from './requestTokens';

/** The part of a transcript that one request carries. */
export interface HistoryWindow {
  readonly messages: readonly Message[];
  /** The transcript is included from this index on. Before it, only the last question can be. */
  readonly start: number;
  /** The indexes in the transcript of the messages that were cut. */
  readonly cut: readonly number[];
}

/** Messages that are kept or dropped together: a question, or an answer with its tool results. */
interface MessageGroup {
  readonly index: number;
  readonly messages: readonly Message[];
}

/** A question leaves part of the budget for the answer before it, or for the tool steps after it. */
const MAX_QUESTION_SHARE = 0.8;
const MAX_QUESTION_SHARE_WITH_STEPS = 0.4;
/** A message over this share of the budget is cut to fit; a smaller one that does not fit is dropped. */
const OVERSIZED_SHARE = 0.5;
/** A message is not worth cutting to less than this share of the budget. */
const MIN_CUT_SHARE = 0.2;

/** Takes messages from the newest back while they fit `budget`. The question always stays. */
export function slidingWindow(
  transcript: readonly Message[],
  budget: number,
  counter: ChatCounter,
): HistoryWindow {
  const questionIndex = lastQuestionIndex(transcript);
  const hasSteps = questionIndex < transcript.length - 1;
  const share = hasSteps ? MAX_QUESTION_SHARE_WITH_STEPS : questionIndex > 0 ? MAX_QUESTION_SHARE : 1;
  const whole = { index: questionIndex, messages: transcript.slice(questionIndex, questionIndex + 1) };
  const question =
    cutToFit(whole, Math.floor(budget * share), counter) ?? cutToFit(whole, budget, counter) ?? whole;

  const taken: MessageGroup[] = [];
  let remaining = budget - counter.countMessages(question.messages);
  for (const group of groupsNewestFirst(transcript)) {
    if (group.index === questionIndex) {
      taken.push(question);
      continue;
    }
    const size = counter.countMessages(group.messages);
    const isNewestStep = group.index > questionIndex && taken.length === 0;
    const mayCut = isNewestStep || (size > budget * OVERSIZED_SHARE && remaining > budget * MIN_CUT_SHARE);
    // An oversized answer leaves tokens for the question before it.
    const needsQuestion = !isNewestStep && group.messages[0]?.role !== 'user';
    const cutTo = needsQuestion ? Math.floor(remaining * MAX_QUESTION_SHARE) : remaining;
    const fitting = size <= remaining ? group : mayCut ? cutToFit(group, cutTo, counter) : undefined;
    if (!fitting) break;
    taken.push(fitting);
    remaining -= counter.countMessages(fitting.messages);
  }

  // Back ends require the first message to be the user's.
  const answersEarlierQuestion = (group?: MessageGroup): boolean =>
    group !== undefined && group.index < questionIndex && group.messages[0]?.role !== 'user';
  while (answersEarlierQuestion(taken.at(-1))) taken.pop();
  const start = taken.at(-1)?.index ?? transcript.length;
  const groups = (taken.includes(question) ? taken : [...taken, question]).reverse();
  return {
    start,
    messages: groups.flatMap((group) => group.messages).filter(hasContent),
    cut: groups.flatMap(({ index, messages }) =>
      messages.flatMap((message, at) => (message === transcript[index + at] ? [] : index + at)),
    ),
  };
}

function* groupsNewestFirst(transcript: readonly Message[]): Generator<MessageGroup> {
  for (let end = transcript.length, index = end - 1; index >= 0; index--) {
    if (transcript[index]?.role === 'tool') continue;
    yield { index, messages: transcript.slice(index, end) };
    end = index;
  }
}

/** Cuts the longest texts to one size so that the group fits `limit`. Undefined if that is not enough. */
function cutToFit(group: MessageGroup, limit: number, counter: ChatCounter): MessageGroup | undefined {
  const sizes = group.messages.map((message) => counter.countMessages([message]));
  if (sum(sizes) <= limit) return group;
  const overheads = group.messages.map((message) => counter.countMessages([{ ...message, text: '' }]));
  const budget = limit - sum(overheads);
  if (budget < group.messages.length) return undefined;
  const textSizes = sizes.map((size, at) => size - (overheads[at] ?? 0));
  const allowances = level(textSizes, budget);
  const messages = group.messages.map((message, at) => {
    const allowance = allowances[at] ?? 0;
    return allowance === textSizes[at]
      ? message
      : { ...message, text: cutMiddle(message.text, allowance, counter) };
  });
  return { ...group, messages };
}

/** Back ends reject an empty answer, which a stop before the first word leaves behind. */
function hasContent(message: Message): boolean {
  return message.role !== 'assistant' || message.text.trim() !== '' || message.toolCalls !== undefined;
}
