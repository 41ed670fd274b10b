import type { Model } from '../budget/model';
import type { Counter, Tokenizer } from '../model/tokenizer';
import type { SeenFiles } from '../sent/chatPack';
import type { ChatBackend, ChatRequest, ToolSchema } from './backend';
import type { Calibration } from './calibration';
import type { Conversation, ToolCall } from './conversation';
import type { FileMemory } from './fileMemory';
import type { MessageTokenCache } from './requestTokens';
import type { SystemPromptSettings } from './systemPrompt';

/** What the chat panel and `@fit` provide for a turn. */
export interface ChatEnvironment {
  readonly chatModel: ChatModel;
  /** A cheaper model for summaries. */
  readonly summariser?: ChatModel;
  readonly settings: ChatSettings;
  /** Keep one for as long as a chat is open, so that its history is counted once. */
  readonly tokenCache: MessageTokenCache;
  /** Keep one for as long as a chat is open, so that its requests start alike and providers' caches hit. */
  readonly fileMemory: FileMemory;
  readonly toolbox?: Toolbox;
  /** Packs the selected files as they are now. Throws if they cannot fit. */
  readonly context: (request: ContextRequest, signal: AbortSignal) => Promise<ContextPack>;
  /** The last `context` is about to go to the model, and was not only measured. */
  readonly onSend?: () => void;
  readonly sleep: (milliseconds: number, signal: AbortSignal) => Promise<void>;
}

/** A model, with the back end that serves it. */
export interface ChatModel {
  readonly model: Model;
  readonly backend: ChatBackend;
  /** Counts in the encoding of the model's tokenizer. */
  readonly counter: Counter;
  /** Read before each request, and set when the server reports its usage or rejects a request. */
  calibration: Calibration;
}

export interface ChatSettings extends SystemPromptSettings {
  /** The share of the model's window that the selected files may take. */
  readonly contextShare: number;
}

export interface ContextRequest {
  /** Ranks the files' passages. It is not repeated in the pack. */
  readonly query: string;
  /** In the tokens of `tokenizer`. */
  readonly budget: number;
  readonly tokenizer: Tokenizer;
  readonly mapOnly: boolean;
  /** What the request has of the files already. If that is still current, only more lines are wanted. */
  readonly seen?: SeenFiles;
}

export interface ContextPack {
  /** '' if no file is selected, or if an addition has nothing to add. */
  readonly text: string;
  /** With this pack. Without it, the files are packed whole for every request. */
  readonly seen?: SeenFiles;
  /** It goes after what was seen, and does not replace it. */
  readonly isAddition?: boolean;
}

export interface Toolbox {
  readonly schemas: readonly ToolSchema[];
  /** Bad input resolves to a message for the model. `budget` is in the tokens of `tokenizer`. */
  call(
    call: ToolCall,
    limit: Pick<ContextRequest, 'budget' | 'tokenizer'>,
    signal: AbortSignal,
  ): Promise<string>;
}

/** The size of each part of a request, in the model's tokens. */
export interface Meter {
  readonly window: number;
  readonly instructions: number;
  readonly summary: number;
  readonly context: number;
  readonly history: number;
  readonly tools: number;
  readonly reply: number;
  /** The budget that the selected files were fitted to. */
  readonly contextBudget: number;
  readonly exact: boolean;
}

export interface MeteredRequest {
  readonly request: ChatRequest;
  readonly meter: Meter;
}

export type TurnEvent =
  /** Replaces the stored and shown conversation. It includes any text streamed so far. */
  | { readonly type: 'conversation'; readonly conversation: Conversation }
  /** More of the answer that is being written. */
  | { readonly type: 'text'; readonly text: string }
  | ({ readonly type: 'request' } & MeteredRequest)
  /** The last request as the server counted it. `cachedTokens` is part of `inputTokens`. */
  | { readonly type: 'usage'; readonly inputTokens: number; readonly cachedTokens?: number }
  /** Progress while no text arrives, such as "Summarising earlier turns". */
  | { readonly type: 'status'; readonly text: string }
  /** Stays on screen after the turn, such as a note that a message was cut. */
  | { readonly type: 'notice'; readonly text: string };

export interface TurnOptions {
  readonly signal: AbortSignal;
  readonly onEvent: (event: TurnEvent) => void;
}
