// Retry adds an answer to the last question. One answer is in the conversation, and the others are set aside.
import { lastQuestionIndex, type Message, withoutLastAnswer } from '../../../engine/chat/conversation';
import type { OtherAnswers } from '../../../webview/chatMessages';
import type { Chat } from './storedChats';

/** The messages that follow the last question: tool calls, their results and the text. */
export function lastAnswer({ conversation: { messages } }: Chat): readonly Message[] {
  return messages.slice(lastQuestionIndex(messages) + 1);
}

/** The last question's other answers, and the place of the conversation's own among them. */
export function otherAnswers({ conversation, setAside }: Chat): OtherAnswers {
  return setAside?.[lastQuestionIndex(conversation.messages)] ?? { answers: [], position: 0 };
}

/** Puts the last question's answer at `position` into the conversation. A position past the end makes room for a new answer. */
export function withAnswerAt(chat: Chat, position: number): Chat {
  const question = lastQuestionIndex(chat.conversation.messages);
  const current = lastAnswer(chat);
  const others = otherAnswers(chat);
  const all = current.length > 0 ? others.answers.toSpliced(others.position, 0, current) : others.answers;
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
