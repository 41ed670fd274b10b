import * as z from 'zod/mini';
import { constraintsIn } from './constraints';

/** A chat as it is stored: plain JSON, never changed in place. */
export type Conversation = z.infer<typeof conversationSchema>;
export type Summary = NonNullable<Conversation['summary']>;
export type Message = z.infer<typeof messageSchema>;
export type AssistantMessage = Extract<Message, { role: 'assistant' }>;
export type ToolCall = NonNullable<AssistantMessage['toolCalls']>[number];

// Lazy, so that start-up does not pay for building the schemas.
export const conversationSchema = z.lazy(() =>
  z.readonly(
    z.object({
      /** The user's overall goal, which every request carries. */
      objective: z.string(),
      /** Lasting rules from the user's messages, verbatim, such as "Never touch production." */
      constraints: z.readonly(z.array(z.string())),
      /** The full transcript, however little of it a request can carry. */
      messages: z.readonly(z.array(messageSchema)),
      summary: z.optional(
        z.object({
          text: z.string(),
          /** How many messages it replaces, counted from the start of the transcript. */
          covers: z.int().check(z.minimum(0)),
          /** Made of excerpts of the messages, because the model failed to write a summary. */
          extractive: z.optional(z.boolean()),
        }),
      ),
    }),
  ),
);

export const messageSchema = z.lazy(() => {
  const text = z.string();
  /** A pinned message is repeated in the system prompt, so every request carries it. */
  const pinned = z.optional(z.boolean());
  const toolCall = z.object({
    id: z.string(),
    name: z.string(),
    input: z.optional(z.unknown()),
    /** What the back end needs back with the call, such as Gemini's thought signature. Plain JSON. */
    echo: z.optional(z.unknown()),
  });
  return z.readonly(
    z.discriminatedUnion('role', [
      z.object({ role: z.literal('user'), text, pinned }),
      z.object({
        role: z.literal('assistant'),
        text,
        pinned,
        /** Each is answered by one of the tool messages that follow. */
        toolCalls: z.optional(z.readonly(z.array(toolCall))),
        /** The thinking behind the calls, in a form that only the back end at `source` reads. Plain JSON. */
        reasoning: z.optional(z.object({ source: z.string(), tokens: z.number(), content: z.unknown() })),
        /** Why the answer is not complete. */
        unfinished: z.optional(z.enum(['stopped', 'broken', 'length'])),
      }),
      z.object({ role: z.literal('tool'), text, callId: z.string(), name: z.string() }),
    ]),
  );
});

export const NEW_CONVERSATION: Conversation = { objective: '', constraints: [], messages: [] };

const MAX_OBJECTIVE_LENGTH = 300;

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

/** Every request carries the objective, so code blocks and the middle of a long message are dropped. */
function objectiveFrom(text: string): string {
  const prose = text.replace(/```[^]*?(```|$)/g, '…').trim();
  const characters = Array.from(prose.slice(0, MAX_OBJECTIVE_LENGTH * 2));
  if (prose.length <= MAX_OBJECTIVE_LENGTH) return prose;
  const end = Array.from(prose.slice(-MAX_OBJECTIVE_LENGTH)).slice(-MAX_OBJECTIVE_LENGTH / 3);
  return `${characters.slice(0, (MAX_OBJECTIVE_LENGTH * 2) / 3).join('')} … ${end.join('')}`;
}
