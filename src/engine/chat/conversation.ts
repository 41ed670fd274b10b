import { constraintsIn } from './constraints';

export interface ToolCall {
  readonly id: string;
  readonly name: string;
  readonly input: unknown;
  /** What the back end needs back with the call, such as Gemini's thought signature. Plain JSON. */
  readonly echo?: unknown;
}

export interface UserMessage {
  readonly role: 'user';
  readonly text: string;
  /** Joins the root, so it is never pruned. */
  readonly pinned?: boolean;
}

export interface AssistantMessage {
  readonly role: 'assistant';
  readonly text: string;
  readonly pinned?: boolean;
  /** Each is answered by one of the tool messages that follow. */
  readonly toolCalls?: readonly ToolCall[];
  /** Why the answer is not complete. */
  readonly unfinished?: 'stopped' | 'broken' | 'length';
}

export interface ToolMessage {
  readonly role: 'tool';
  readonly callId: string;
  readonly name: string;
  readonly text: string;
}

export type Message = UserMessage | AssistantMessage | ToolMessage;

export interface Summary {
  readonly text: string;
  /** How many messages, from the first on, it stands for. */
  readonly covers: number;
  /** Made of excerpts, because no model wrote one. */
  readonly extractive?: boolean;
}

/** Plain JSON. Every function here returns a new conversation. */
export interface Conversation {
  readonly objective: string;
  /** The user's own sentences. */
  readonly constraints: readonly string[];
  /** The full transcript, however little of it a request can carry. */
  readonly messages: readonly Message[];
  readonly summary?: Summary;
}

export const NEW_CONVERSATION: Conversation = { objective: '', constraints: [], messages: [] };

const LONGEST_OBJECTIVE = 300;

/** The first message sets the objective, unless one is set already. */
export function withUserMessage(conversation: Conversation, text: string): Conversation {
  const { objective, constraints, messages } = conversation;
  return {
    ...conversation,
    objective: messages.length === 0 && objective === '' ? objectiveFrom(text) : objective,
    constraints: [...new Set([...constraints, ...constraintsIn(text)])],
    messages: [...messages, { role: 'user', text }],
  };
}

/** Drops whatever answered the last question, so that it can be asked again. */
export function withoutLastAnswer(conversation: Conversation): Conversation {
  const messages = conversation.messages.slice(0, lastQuestionIndex(conversation.messages) + 1);
  const { summary } = conversation;
  return {
    ...conversation,
    messages,
    summary: summary && { ...summary, covers: Math.min(summary.covers, messages.length) },
  };
}

export function withPin(conversation: Conversation, index: number, pinned: boolean): Conversation {
  const messages = conversation.messages.map((message, at) =>
    at === index && message.role !== 'tool' ? { ...message, pinned } : message,
  );
  return { ...conversation, messages };
}

export function describeCall({ name, input }: ToolCall): string {
  return `(called ${name} ${JSON.stringify(input)})`;
}

export function lastQuestionIndex(messages: readonly Message[]): number {
  return messages.findLastIndex((message) => message.role === 'user');
}

/** The root is never pruned, so of a long paste it takes only the words around it. */
function objectiveFrom(text: string): string {
  const prose = text.replace(/```[^]*?(```|$)/g, '…').trim();
  const characters = Array.from(prose.slice(0, LONGEST_OBJECTIVE * 2));
  if (prose.length <= LONGEST_OBJECTIVE) return prose;
  const end = Array.from(prose.slice(-LONGEST_OBJECTIVE)).slice(-LONGEST_OBJECTIVE / 3);
  return `${characters.slice(0, (LONGEST_OBJECTIVE * 2) / 3).join('')} … ${end.join('')}`;
}
