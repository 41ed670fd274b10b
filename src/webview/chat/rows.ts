import type { AssistantMessage, Message } from '../../engine/chat/conversation';
import type { ChatState, OtherAnswers } from '../chatMessages';

export interface ToolUse {
  readonly name: string;
  readonly input: string;
  readonly result: string;
}

/** A message as it is shown: tool results are in the row of the answer that called the tools. */
export interface Row {
  /** The message's index in the conversation. The answer being streamed has the index that it will get. */
  readonly index: number;
  readonly role: 'user' | 'assistant';
  readonly text: string;
  readonly pinned: boolean;
  readonly unfinished?: AssistantMessage['unfinished'];
  readonly tools: readonly ToolUse[];
  readonly streaming: boolean;
  readonly retry: boolean;
  /** On the last row of an answer whose question has others. */
  readonly others?: OtherAnswers;
  /** Only the last question's answer can be changed, since later turns build on those before. */
  readonly canStep: boolean;
}

type TurnState = Pick<ChatState, 'conversation' | 'setAside' | 'streaming' | 'busy' | 'error'>;

export function rowsOf(state: TurnState): Row[] {
  const { messages } = state.conversation;
  const all: readonly Message[] =
    state.streaming === '' ? messages : [...messages, { role: 'assistant', text: state.streaming }];
  const last = all.findLastIndex(({ role }) => role !== 'tool');
  let question = -1;
  return all.flatMap((message, index) => {
    if (message.role === 'tool') return [];
    if (message.role === 'user') question = index;
    const answer = message.role === 'assistant' ? message : undefined;
    const next = all[index + 1 + (answer?.toolCalls?.length ?? 0)];
    const endsAnswer = answer && (next ? next.role === 'user' : !state.busy);
    const others = endsAnswer ? state.setAside?.[question] : undefined;
    return {
      index,
      role: message.role,
      text: message.text,
      pinned: message.pinned ?? false,
      unfinished: answer?.unfinished,
      tools: (answer?.toolCalls ?? []).map(({ name, input }, at) => {
        // Matched by position, since some servers give every call the same id.
        const result = all[index + 1 + at];
        return { name, input: inputLine(input), result: result?.role === 'tool' ? result.text : '' };
      }),
      streaming: index === messages.length,
      retry: index === last && !state.busy && !turnFailed(state),
      others: others?.answers.length ? others : undefined,
      canStep: index === last,
    };
  });
}

/** An error after a complete answer concerns the next turn, so it gets no Retry, which would replace that answer. */
export function turnFailed({ conversation, error, busy }: TurnState): boolean {
  const last = conversation.messages.at(-1);
  if (busy || error === undefined || !last) return false;
  return last.role !== 'assistant' || last.unfinished === 'broken';
}

function inputLine(input: unknown): string {
  if (input === undefined || input === null) return '';
  if (typeof input !== 'object') return JSON.stringify(input);
  return Object.entries(input)
    .map(([name, value]) => (typeof value === 'string' ? value : `${name}: ${JSON.stringify(value)}`))
    .join(' · ');
}
