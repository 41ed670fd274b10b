import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { conversationSchema } from '../../../engine/chat/conversation';
import { errorMessage } from '../../../node/platform/fileSystem';
import { writeAtomically } from '../../../node/platform/writeAtomically';

export type Chat = Omit<StoredChat, 'savedAt'>;

export interface ChatEntry {
  readonly id: string;
  readonly title: string;
  readonly questions: number;
  /** Milliseconds since 1970. */
  readonly savedAt: number;
}

type StoredChat = Readonly<{ id: string } & Omit<z.infer<typeof fileSchema>, 'version'>>;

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
    /** The text that Show Request shows. */
    lastRequest: z.optional(z.string()),
  }),
);

/** Stores each chat in a JSON file. A file that cannot be read is reported and skipped, never changed. */
export class StoredChats {
  constructor(
    private readonly folder: string,
    private readonly onUnreadable: (path: string, why: string) => void,
  ) {}

  save({ id, conversation, draft, lastRequest }: Chat): void {
    mkdirSync(this.folder, { recursive: true });
    writeAtomically(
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

function parse(id: string, text: string): StoredChat {
  const value: unknown = JSON.parse(text);
  if (!z.validate(fileSchema, value)) {
    const isNewer = z.validate(z.object({ version: z.number().check(z.gt(VERSION)) }), value);
    throw new Error(isNewer ? 'It is from a newer version of Context Fit.' : DAMAGED);
  }
  const { savedAt, conversation, draft, lastRequest } = value;
  return { id, savedAt, conversation, draft, lastRequest };
}

function entryOf({ id, savedAt, draft, conversation: { objective, messages } }: StoredChat): ChatEntry {
  const words = [objective, messages[0]?.text, draft].find((text) => text?.trim()) ?? 'Empty chat';
  const title = words.trim().slice(0, LONGEST_TITLE).replace(/\s+/g, ' ');
  return { id, title, savedAt, questions: messages.filter(({ role }) => role === 'user').length };
}
