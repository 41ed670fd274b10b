// The messages between the chat panel and the extension host.
import * as z from 'zod/mini';
import type { Conversation, Message } from '../engine/chat/conversation';
import type { Meter } from '../engine/chat/environment';

export interface ChatState {
  /** Changes with each new or reopened conversation. */
  readonly id: string;
  readonly conversation: Conversation;
  /** The answers that are not in the conversation, by their question's index. */
  readonly setAside?: Readonly<Record<string, OtherAnswers>>;
  /** Absent until a model is connected. */
  readonly modelName?: string;
  /** A turn is under way. */
  readonly busy: boolean;
  /** The answer so far, which is not in the conversation yet. */
  readonly streaming: string;
  /** Progress while no text arrives, such as "Summarising earlier turns". */
  readonly status?: string;
  /** How long the turn has reported nothing. */
  readonly silentSeconds: number;
  /** The notices of the last turn. */
  readonly notices: readonly string[];
  /** Why the last turn failed, or why the next cannot start. */
  readonly error?: string;
  /** A question about the draft, which is held back until the user answers. */
  readonly clarification?: { readonly question: string; readonly choices: readonly string[] };
  /** The sizes of the next request's parts. */
  readonly meter?: Meter;
  /** The server's counts for the last request. */
  readonly usage?: { readonly inputTokens: number; readonly cachedTokens?: number };
  /** The budget that the sidebar shows, to compare with the meter's `contextBudget`. */
  readonly sidebarBudget: number;
  readonly concise: boolean;
  readonly metadataFirst: boolean;
}

export interface OtherAnswers {
  /** Oldest first. Each is the messages that followed the question. */
  readonly answers: readonly (readonly Message[])[];
  /** How many of them are older than the answer in the conversation. */
  readonly position: number;
}

export type ToChatPanel =
  | { readonly type: 'state'; readonly state: ChatState }
  /** Appends to the state's `streaming`. */
  | { readonly type: 'text'; readonly text: string }
  /** Replaces the state's `silentSeconds`. */
  | { readonly type: 'silence'; readonly seconds: number }
  /** Replaces the input box's text; '' once the draft has been added to the conversation. */
  | { readonly type: 'draft'; readonly text: string };

export type FromChatPanel = z.infer<typeof fromChatPanel>;
export type ChatAction = Extract<FromChatPanel, { type: 'action' }>['action'];
export type DraftEdit = NonNullable<Extract<FromChatPanel, { type: 'ready' }>['lastEdit']>;

/** The page shows what a model wrote, so the host takes nothing that it posts on trust. */
export function isPanelMessage(value: unknown): value is FromChatPanel {
  return z.validate(fromChatPanel, value);
}

// Lazy, so that activation does not pay for building it.
const fromChatPanel = z.lazy(() => {
  const index = z.int().check(z.minimum(0));
  const isWebAddress = (url: string): boolean => /^https?:\/\//i.test(url) && URL.canParse(url);
  return z.discriminatedUnion('type', [
    // `lastEdit` is the page's own copy of the draft, which the host may have missed. `time` is by the page's clock.
    z.object({
      type: z.literal('ready'),
      lastEdit: z.optional(z.object({ chatId: z.string(), text: z.string(), time: z.number() })),
    }),
    z.object({
      type: z.literal('action'),
      action: z.enum([
        'stop',
        'retry',
        'newChat',
        'openConversation',
        'showRequest',
        'chooseModel',
        'chooseContextShare',
        'toggleConcise',
        'toggleMetadataFirst',
      ]),
    }),
    // Sent at each edit, so that the meter follows and a reload loses nothing.
    z.object({ type: z.literal('draft'), text: z.string(), time: z.number() }),
    z.object({
      type: z.enum(['send', 'setObjective', 'removeConstraint', 'copy', 'insert', 'apply']),
      text: z.string(),
    }),
    // Answers the clarification by a choice's index; without one, sends the draft anyway.
    z.object({ type: z.literal('clarify'), choice: z.optional(index) }),
    z.object({ type: z.literal('pin'), index, pinned: z.boolean() }),
    // Steps to another answer to the last question.
    z.object({ type: z.literal('showAnswer'), position: index }),
    z.object({ type: z.literal('openLink'), url: z.string().check(z.refine(isWebAddress)) }),
  ]);
});
