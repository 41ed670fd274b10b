// The messages between the chat panel and the extension host.
import type { Conversation } from '../engine/chat/conversation';
import type { Meter } from '../engine/chat/environment';

export interface ChatState {
  /** Changes with each new or reopened conversation. */
  readonly id: string;
  readonly conversation: Conversation;
  /** Absent until a model is connected. */
  readonly modelName?: string;
  /** A turn is under way. */
  readonly busy: boolean;
  /** The answer so far, which is not in the conversation yet. */
  readonly streaming: string;
  /** What is going on while no text comes. */
  readonly status?: string;
  /** Of the last turn. */
  readonly notices: readonly string[];
  /** Why the last turn broke off, or why the next cannot start. */
  readonly error?: string;
  /** Our question about the draft, which has not been sent. */
  readonly clarification?: { readonly question: string; readonly choices: readonly string[] };
  /** Of the next request. */
  readonly meter?: Meter;
  /** The budget that the sidebar shows, to compare with the meter's `contextBudget`. */
  readonly sidebarBudget: number;
  readonly concise: boolean;
  readonly metadataFirst: boolean;
}

export type ToChatPanel =
  | { readonly type: 'state'; readonly state: ChatState }
  /** Adds to `streaming`. */
  | { readonly type: 'text'; readonly text: string }
  /** Replaces the input box's text; '' once the draft has joined the conversation. */
  | { readonly type: 'draft'; readonly text: string };

export type ChatAction =
  | 'stop'
  | 'retry'
  | 'newChat'
  | 'openConversation'
  | 'showRequest'
  | 'chooseModel'
  | 'chooseContextShare'
  | 'toggleConcise'
  | 'toggleMetadataFirst';

export type FromChatPanel =
  | { readonly type: 'ready' }
  | { readonly type: 'action'; readonly action: ChatAction }
  /** After a pause in the typing, so that the meter follows and a reload loses nothing. */
  | { readonly type: 'draft'; readonly text: string }
  | { readonly type: 'send'; readonly text: string }
  /** Answers the clarification by a choice's index; without one, sends the draft anyway. */
  | { readonly type: 'clarify'; readonly choice?: number }
  | { readonly type: 'pin'; readonly index: number; readonly pinned: boolean }
  | { readonly type: 'setObjective'; readonly text: string }
  | { readonly type: 'removeConstraint'; readonly text: string }
  | { readonly type: 'copy' | 'insert'; readonly text: string }
  /** The host opens only http and https. */
  | { readonly type: 'openLink'; readonly url: string };
