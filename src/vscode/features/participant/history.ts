import * as z from 'zod/mini';
import {
  type Conversation,
  conversationSchema,
  NEW_CONVERSATION,
  withUserMessage,
} from '../../../engine/chat/conversation';

/** The `ChatResult.metadata` of a turn of `@fit`. */
export type TurnRecord = z.infer<typeof turnRecordSchema>;
export type PendingQuestion = NonNullable<TurnRecord['pending']>;

// Lazy, so that activation does not pay for building it.
const turnRecordSchema = z.lazy(() => {
  const texts = z.readonly(z.array(z.string()));
  const choices = z.readonly(z.array(z.object({ label: z.string(), message: z.string() })));
  return z.object({
    version: z.literal(1),
    /** The files and folders that were attached so far. */
    uris: texts,
    /** The conversation after the turn, holding only the messages that the turn added. */
    taken: z.optional(z.intersection(conversationSchema, z.object({ messagesBefore: z.int() }))),
    /** A message that is held back until the user answers a clarifying question. */
    pending: z.optional(z.object({ message: z.string(), quotes: texts, choices })),
  });
});

export interface PastTurn {
  readonly prompt: string;
  readonly metadata?: unknown;
}

export interface History {
  readonly conversation: Conversation;
  readonly uris: readonly string[];
  readonly pending?: PendingQuestion;
}

/** Rebuilds the conversation from the editor's chat history: a participant can store only its metadata. */
export function restoreHistory(turns: readonly PastTurn[]): History {
  let past: History = { conversation: NEW_CONVERSATION, uris: [] };
  for (const { prompt, metadata } of turns) {
    const record = parseRecord(metadata);
    // The editor keeps no result of a turn that was stopped, but a constraint in it still holds.
    past = record
      ? { conversation: withTurn(past.conversation, record), uris: record.uris, pending: record.pending }
      : { conversation: withUserMessage(past.conversation, prompt), uris: past.uris };
  }
  return past;
}

export function recordOf(before: Conversation, after: Conversation, uris: readonly string[]): TurnRecord {
  const messagesBefore = before.messages.length;
  return {
    version: 1,
    uris,
    taken: { ...after, messages: after.messages.slice(messagesBefore), messagesBefore },
  };
}

export function parseRecord(metadata: unknown): TurnRecord | undefined {
  return z.validate(turnRecordSchema, metadata) ? metadata : undefined;
}

/** The message after a clarifying question. A follow-up button gives it whole; a typed answer is appended. */
export function withClarification({ message, choices }: PendingQuestion, prompt: string): string {
  const isFollowUp = [message, ...choices.map((choice) => choice.message)].some(
    (text) => text.trim() === prompt,
  );
  return isFollowUp ? prompt : `${message}\n${prompt}`;
}

function withTurn(conversation: Conversation, { taken }: TurnRecord): Conversation {
  if (!taken) return conversation;
  const { objective, constraints, messages, summary, messagesBefore } = taken;
  // A summary covers a number of messages, so it is invalid once the user has removed an earlier turn.
  const isIntact = messagesBefore === conversation.messages.length;
  return {
    objective,
    constraints,
    messages: [...conversation.messages, ...messages],
    summary: isIntact ? summary : conversation.summary,
  };
}
