import { level } from '../allocate/allowances';
import { sum } from '../model/numbers';
import { cutMiddle } from '../tokens/truncate';
import { lastQuestionIndex, type Message } from './conversation';
import type { ChatCounter } from './requestTokens';

/** The part of a transcript that one request carries. */
export interface Window {
  readonly messages: readonly Message[];
  /** Every message from this index on is in it; before that, at most the question. */
  readonly start: number;
  /** The indexes in the transcript of the messages that were cut. */
  readonly cut: readonly number[];
}

/** Messages that stay or go together: a question, or an answer with the results of its tool calls. */
interface Unit {
  readonly index: number;
  readonly messages: readonly Message[];
}

/** Shares of the room. A question leaves some for the answer before it, or for the tool steps after it. */
const QUESTION_ALONE = 0.8;
const QUESTION_WITH_STEPS = 0.4;
const OVERSIZED = 0.5;
const LEAST_WORTH_KEEPING = 0.2;

/** Takes messages from the newest back while they fit `room`. The question always stays. */
export function slidingWindow(transcript: readonly Message[], room: number, counter: ChatCounter): Window {
  const questionIndex = lastQuestionIndex(transcript);
  const hasSteps = questionIndex < transcript.length - 1;
  const share = hasSteps ? QUESTION_WITH_STEPS : questionIndex > 0 ? QUESTION_ALONE : 1;
  const asked = { index: questionIndex, messages: transcript.slice(questionIndex, questionIndex + 1) };
  const question =
    shortened(asked, Math.floor(room * share), counter) ?? shortened(asked, room, counter) ?? asked;

  const taken: Unit[] = [];
  let left = room - counter.countMessages(question.messages);
  for (const unit of unitsBack(transcript)) {
    if (unit.index === questionIndex) {
      taken.push(question);
      continue;
    }
    const size = counter.countMessages(unit.messages);
    const isNewestStep = unit.index > questionIndex && taken.length === 0;
    const mayCut = isNewestStep || (size > room * OVERSIZED && left > room * LEAST_WORTH_KEEPING);
    // An oversized answer leaves room for the question that it needs before it.
    const cutTo =
      isNewestStep || unit.messages[0]?.role === 'user' ? left : Math.floor(left * QUESTION_ALONE);
    const fitting = size <= left ? unit : mayCut ? shortened(unit, cutTo, counter) : undefined;
    if (!fitting) break;
    taken.push(fitting);
    left -= counter.countMessages(fitting.messages);
  }

  // Back ends want the user to speak first.
  const answersEarlierQuestion = (unit?: Unit): boolean =>
    unit !== undefined && unit.index < questionIndex && unit.messages[0]?.role !== 'user';
  while (answersEarlierQuestion(taken.at(-1))) taken.pop();
  const start = taken.at(-1)?.index ?? transcript.length;
  const units = (taken.includes(question) ? taken : [...taken, question]).reverse();
  return {
    start,
    messages: units.flatMap((unit) => unit.messages).filter(saysSomething),
    cut: units.flatMap(({ index, messages }) =>
      messages.flatMap((message, at) => (message === transcript[index + at] ? [] : index + at)),
    ),
  };
}

function* unitsBack(transcript: readonly Message[]): Generator<Unit> {
  for (let end = transcript.length, index = end - 1; index >= 0; index--) {
    if (transcript[index]?.role === 'tool') continue;
    yield { index, messages: transcript.slice(index, end) };
    end = index;
  }
}

/** Cuts the longest texts to one size so that the unit fits `limit`; undefined if even that cannot. */
function shortened(unit: Unit, limit: number, counter: ChatCounter): Unit | undefined {
  const sizes = unit.messages.map((message) => counter.countMessages([message]));
  if (sum(sizes) <= limit) return unit;
  const frames = unit.messages.map((message) => counter.countMessages([{ ...message, text: '' }]));
  const room = limit - sum(frames);
  if (room < unit.messages.length) return undefined;
  const texts = sizes.map((size, at) => size - (frames[at] ?? 0));
  const allowances = level(texts, room);
  const messages = unit.messages.map((message, at) => {
    const allowance = allowances[at] ?? 0;
    return allowance === texts[at]
      ? message
      : { ...message, text: cutMiddle(message.text, allowance, counter) };
  });
  return { ...unit, messages };
}

/** Back ends refuse an empty answer, as a stop before the first word leaves. */
function saysSomething(message: Message): boolean {
  return message.role !== 'assistant' || message.text.trim() !== '' || message.toolCalls !== undefined;
}
