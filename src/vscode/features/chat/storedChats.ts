import { randomUUID } from 'node:crypto';
import { mkdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { conversationSchema, messageSchema } from '../../../engine/chat/conversation';
import { errorMessage } from '../../../node/platform/fileSystem';
import { writeAtomically } from '../../../node/platform/writeAtomically';

export type Chat = Omit<StoredChat, 'savedAt' | 'version'>;

export interface ChatEntry {
  readonly id: string;
  readonly title: string;
  /** The first question, unless the title is that already. */
  readonly opening?: string;
  readonly questions: number;
  /** Milliseconds since 1970. */
  readonly savedAt: number;
}

type StoredChat = Readonly<{ id: string } & z.infer<typeof fileSchema>>;

const VERSION = 1;
const EXTENSION = '.json';
const LONGEST_TITLE = 100;
const DAMAGED = 'The file is damaged.';

// Lazy, so that activation does not pay for building it.
const fileSchema = z.lazy(() =>
  z.object({
    version: z.literal(VERSION),
    savedAt: z.int().check(z.minimum(0)),
    conversation: conversationSchema,
    /** Typed, but not sent. */
    draft: z.string(),
    /** When the user last edited the draft, by the panel's clock. */
    draftTime: z.optional(z.number()),
    /** The task that Send to Chat last put into the draft. */
    offeredTask: z.optional(z.string()),
    /** The answers that are not in the conversation, by their question's index. No request carries them. */
    setAside: z.optional(
      z.record(
        z.string(),
        z.object({
          answers: z.readonly(z.array(z.readonly(z.array(messageSchema)))),
          /** How many of them are older than the answer in the conversation. */
          position: z.int().check(z.minimum(0)),
        }),
      ),
    ),
    /** The text that Show Request shows. */
    lastRequest: z.optional(z.string()),
  }),
);

/** Stores each chat in a JSON file. A file that cannot be read is reported and skipped, never changed. */
export class StoredChats {
  /** Each file as this window last read or wrote it. */
  private readonly stamps = new Map<string, string | undefined>();
  private foundFolder?: string;

  /** `findFolder` is called at first use, so that activation reads nothing. */
  constructor(
    private readonly findFolder: () => string,
    private readonly onUnreadable: (path: string, why: string) => void,
  ) {}

  /** Returns the chat's id. It is a new one if another window has written the file, so that both versions stay. */
  save({ id: oldId, ...chat }: Chat): string {
    const stamp = this.stampOf(oldId);
    const id = stamp === undefined || stamp === this.stamps.get(oldId) ? oldId : randomUUID();
    const text = JSON.stringify({ ...chat, version: VERSION, savedAt: Date.now() });
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    writeAtomically(this.pathOf(id), text, { flush: true });
    this.stamps.set(id, this.stampOf(id));
    return id;
  }

  load(id: string): Chat | undefined {
    try {
      this.stamps.set(id, this.stampOf(id));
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

  private get folder(): string {
    return (this.foundFolder ??= this.findFolder());
  }

  private stampOf(id: string): string | undefined {
    const stats = statSync(this.pathOf(id), { throwIfNoEntry: false });
    return stats && `${stats.ino} ${stats.size} ${stats.mtimeMs}`;
  }

  private pathOf(id: string): string {
    return join(this.folder, id + EXTENSION);
  }

  private report(path: string, error: unknown): void {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return;
    this.onUnreadable(path, error instanceof SyntaxError ? DAMAGED : errorMessage(error));
  }
}

function parse(id: string, text: string): StoredChat {
  const value: unknown = JSON.parse(text);
  if (!z.validate(fileSchema, value)) {
    const isNewer = z.validate(z.object({ version: z.number().check(z.gt(VERSION)) }), value);
    throw new Error(isNewer ? 'It is from a newer version of Context Fit.' : DAMAGED);
  }
  // The value itself, not a parsed copy, which would lack the fields that the schema does not list.
  return { ...value, id };
}

function entryOf({ id, savedAt, draft, conversation: { objective, messages } }: StoredChat): ChatEntry {
  const opening = oneLine(messages[0]?.text ?? '');
  const title = oneLine(objective) || opening || oneLine(draft) || 'Empty chat';
  const questions = messages.filter(({ role }) => role === 'user').length;
  return { id, title, savedAt, questions, ...(opening !== '' && opening !== title && { opening }) };
}

function oneLine(text: string): string {
  return text.trim().slice(0, LONGEST_TITLE).replace(/\s+/g, ' ');
}
