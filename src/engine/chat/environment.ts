import type { Model } from '../budget/model';
import type { Counter, Tokenizer } from '../model/tokenizer';
import type { ChatBackend, ChatRequest, ToolSchema } from './backend';
import type { Calibration } from './calibration';
import type { Conversation, ToolCall } from './conversation';
import type { MessageTokenCache } from './requestTokens';
import type { RootSettings } from './systemPrompt';

/** A model that can be talked to. */
export interface ChatModel {
  readonly model: Model;
  readonly backend: ChatBackend;
  /** Counts in the encoding of the model's tokenizer. */
  readonly counter: Counter;
  /** Read before each request, and set whenever the server teaches us something. */
  calibration: Calibration;
}

export interface ChatSettings extends RootSettings {
  /** Of the window. */
  readonly contextShare: number;
}

export interface ContextRequest {
  /** What to fit the files to. It is not to be repeated in the text. */
  readonly query: string;
  /** In the tokens of `tokenizer`. */
  readonly budget: number;
  readonly tokenizer: Tokenizer;
  readonly mapOnly: boolean;
}

export interface Toolbox {
  readonly schemas: readonly ToolSchema[];
  /** Bad input is a result that says so, not an error. `budget` is in the tokens of `tokenizer`. */
  call(
    call: ToolCall,
    limit: Pick<ContextRequest, 'budget' | 'tokenizer'>,
    signal: AbortSignal,
  ): Promise<string>;
}

/** What a front lends to the conversation engine. */
export interface ChatEnvironment {
  readonly chatModel: ChatModel;
  /** A cheaper model for summaries. */
  readonly summariser?: ChatModel;
  readonly settings: ChatSettings;
  /** Keep one for as long as a chat is open, so that its history is counted once. */
  readonly tokenCache: MessageTokenCache;
  readonly toolbox?: Toolbox;
  /** The files as they are now, within the budget; '' if none is selected. It throws if they cannot fit. */
  readonly context: (request: ContextRequest, signal: AbortSignal) => Promise<string>;
  readonly sleep: (milliseconds: number, signal: AbortSignal) => Promise<void>;
}

/** A request's parts, in the model's tokens. */
export interface Meter {
  readonly window: number;
  readonly instructions: number;
  readonly summary: number;
  readonly context: number;
  readonly history: number;
  readonly tools: number;
  readonly reply: number;
  /** The most that the context could have had. */
  readonly contextBudget: number;
  readonly exact: boolean;
}

export type TurnEvent =
  /** Store and show this in place of the last one. It includes any text streamed so far. */
  | { readonly type: 'conversation'; readonly conversation: Conversation }
  /** More of the answer that is being written. */
  | { readonly type: 'text'; readonly text: string }
  | { readonly type: 'request'; readonly request: ChatRequest; readonly meter: Meter }
  /** What is going on while no text comes, such as "Summarising earlier turns". */
  | { readonly type: 'status'; readonly text: string }
  /** For the user to keep seeing, such as that a message was cut. */
  | { readonly type: 'notice'; readonly text: string };

export interface TurnOptions {
  readonly signal: AbortSignal;
  readonly onEvent: (event: TurnEvent) => void;
}
