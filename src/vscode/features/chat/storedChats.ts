import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Conversation } from '../../../engine/chat/conversation';
import { errorMessage } from '../../../node/platform/fileSystem';
import { writeWhole } from '../../../node/platform/writeWhole';
import {
  type Check,
  hasShape,
  isBoolean,
  isIndex,
  isText,
  listOf,
  oneOf,
  optional,
} from '../../services/state/shape';

export interface Chat {
  readonly id: string;
  readonly conversation: Conversation;
  /** Typed, but not sent. */
  readonly draft: string;
  /** As Show request words it. */
  readonly lastRequest?: string;
}

export interface ChatEntry {
  readonly id: string;
  readonly title: string;
  readonly questions: number;
  /** Milliseconds since 1970. */
  readonly savedAt: number;
}

type StoredChat = Chat & Pick<ChatEntry, 'savedAt'>;

const VERSION = 1;
const EXTENSION = '.json';
const LONGEST_TITLE = 100;

/** One file for each chat. A file that cannot be read is passed over, never changed. */
export class StoredChats {
  constructor(
    private readonly folder: string,
    private readonly onUnreadable: (path: string, why: string) => void,
  ) {}

  save({ id, conversation, draft, lastRequest }: Chat): void {
    mkdirSync(this.folder, { recursive: true });
    writeWhole(
      this.pathOf(id),
      JSON.stringify({ version: VERSION, savedAt: Date.now(), conversation, draft, lastRequest }),
      { flush: true },
    );
  }

  load(id: string): Chat | undefined {
    try {
      return parse(id, readFileSync(this.pathOf(id), 'utf8'));
    } catch (error) {
      this.report(this.pathOf(id), error);
      return undefined;
    }
  }

  /** Newest first. */
  async list(): Promise<ChatEntry[]> {
    const names = await readdir(this.folder).catch((error: unknown) => {
      this.report(this.folder, error);
      return [];
    });
    const entries: ChatEntry[] = [];
    for (const name of names.filter((name) => name.endsWith(EXTENSION))) {
      const id = name.slice(0, -EXTENSION.length);
      try {
        entries.push(entryOf(parse(id, await readFile(this.pathOf(id), 'utf8'))));
      } catch (error) {
        this.report(this.pathOf(id), error);
      }
    }
    return entries.sort((a, b) => b.savedAt - a.savedAt);
  }

  delete(id: string): void {
    rmSync(this.pathOf(id), { force: true });
  }

  private pathOf(id: string): string {
    return join(this.folder, id + EXTENSION);
  }

  private report(path: string, error: unknown): void {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return;
    this.onUnreadable(path, error instanceof SyntaxError ? DAMAGED : errorMessage(error));
  }
}

const DAMAGED = 'The file is damaged.';

const isMessage: Check = (value) =>
  hasShape({ role: oneOf('tool'), text: isText, callId: isText, name: isText })(value) ||
  hasShape({
    role: oneOf('user', 'assistant'),
    text: isText,
    pinned: optional(isBoolean),
    unfinished: optional(oneOf('stopped', 'broken', 'length')),
    toolCalls: optional(listOf(hasShape({ id: isText, name: isText }))),
  })(value);

const isStoredChat = hasShape({
  version: oneOf(VERSION),
  savedAt: isIndex,
  draft: isText,
  lastRequest: optional(isText),
  conversation: hasShape({
    objective: isText,
    constraints: listOf(isText),
    messages: listOf(isMessage),
    summary: optional(hasShape({ text: isText, covers: isIndex })),
  }),
});

const isNewer = hasShape({ version: (version) => typeof version === 'number' && version > VERSION });

function parse(id: string, text: string): StoredChat {
  const value: unknown = JSON.parse(text);
  if (isNewer(value)) throw new Error('It is from a newer version of Context Fit.');
  if (!isStoredChat(value)) throw new Error(DAMAGED);
  const { savedAt, conversation, draft, lastRequest } = value as StoredChat;
  return { id, savedAt, conversation, draft, lastRequest };
}

function entryOf({ id, savedAt, draft, conversation: { objective, messages } }: StoredChat): ChatEntry {
  const words = [objective, messages[0]?.text, draft].find((text) => text?.trim()) ?? 'Empty chat';
  const title = words.trim().slice(0, LONGEST_TITLE).replace(/\s+/g, ' ');
  return { id, title, savedAt, questions: messages.filter(({ role }) => role === 'user').length };
}
