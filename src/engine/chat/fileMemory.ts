import type { SeenFiles } from '../sent/chatPack';
import type { Conversation, Message } from './conversation';

/** The texts of the selected files in one request. */
export interface RequestFiles {
  /** The whole pack, which opens the first message, and then the lines that later questions added. */
  readonly parts: readonly FilePart[];
  /** What the whole pack was fitted to, and where the history started then. */
  readonly budget: number;
  readonly start: number;
  /** Tool results before this index of the transcript may show a file as it no longer is. */
  readonly resultsFrom: number;
}

export interface FilePart {
  readonly text: string;
  readonly tokens: number;
  /** The question that it was packed for, and its index in the transcript. */
  readonly question: string;
  readonly index: number;
  /** With the parts before it. */
  readonly seen?: SeenFiles;
}

const MAX_CHATS = 4;

/**
 * The files in the last request of each recent chat. It is never stored: providers' caches soon expire, and without
 * it the files are only fitted anew. A chat is known by its questions, since `@fit` is given no id.
 */
export class FileMemory {
  /** Newest first. */
  private chats: RequestFiles[] = [];

  /** Without the parts for questions that the conversation no longer has. */
  recall({ messages }: Conversation): RequestFiles | undefined {
    const files = this.find(messages);
    if (!files) return undefined;
    const end = files.parts.findIndex((part) => !isAsked(part, messages));
    return end < 0 ? files : { ...files, parts: files.parts.slice(0, end) };
  }

  remember({ messages }: Conversation, files: RequestFiles): void {
    const replaced = this.find(messages);
    this.chats = [files, ...this.chats.filter((chat) => chat !== replaced)].slice(0, MAX_CHATS);
  }

  private find(messages: readonly Message[]): RequestFiles | undefined {
    return this.chats.find(({ parts: [pack] }) => pack && isAsked(pack, messages));
  }
}

function isAsked({ index, question }: FilePart, messages: readonly Message[]): boolean {
  return messages[index]?.role === 'user' && messages[index].text === question;
}
