// Retry adds an answer to the last question. One answer is in the conversation, and the others are set aside.
import { lastQuestionIndex, type Message, withoutLastAnswer } from '../../../engine/chat/conversation';
import type { Chat } from './storedChats';

/** The messages that follow the last question: tool calls, their results and the text. */
export function lastAnswer({ conversation: { messages } }: Chat): readonly Message[] {
  return messages.slice(lastQuestionIndex(messages) + 1);
}

/** The place of the conversation's last answer among all the answers to its question, oldest first. */
export function answerPosition({ conversation, setAside }: Chat): number {
  return setAside?.[lastQuestionIndex(conversation.messages)]?.position ?? 0;
}

/** Puts the last question's answer at `position` into the conversation. A position past the end makes room for a new answer. */
export function withAnswerAt(chat: Chat, position: number): Chat {
  const question = lastQuestionIndex(chat.conversation.messages);
  const current = lastAnswer(chat);
  const others = chat.setAside?.[question]?.answers ?? [];
  const all = current.length > 0 ? others.toSpliced(answerPosition(chat), 0, current) : others;
  const asked = withoutLastAnswer(chat.conversation);
  return {
    ...chat,
    conversation: { ...asked, messages: [...asked.messages, ...(all[position] ?? [])] },
    setAside: {
      ...chat.setAside,
      [question]: { answers: all.toSpliced(position, 1), position: Math.min(position, all.length) },
    },
  };
}
