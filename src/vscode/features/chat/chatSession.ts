import { type Clarification, clarificationFor } from '../../../engine/chat/clarification';
import {
  type Conversation,
  lastQuestionIndex,
  withoutLastAnswer,
  withUserMessage,
} from '../../../engine/chat/conversation';
import type { ChatEnvironment, Meter, MeteredRequest, TurnEvent } from '../../../engine/chat/environment';
import { previewRequest, takeTurn } from '../../../engine/chat/turn';
import { errorMessage } from '../../../node/platform/fileSystem';
import type { ChatState, ToChatPanel } from '../../../webview/chatMessages';
import { requestText } from './requestText';
import type { Chat } from './storedChats';

/** What a session needs from the editor. */
export interface SessionHost {
  /** Absent while no model is connected. */
  environment(): Promise<ChatEnvironment | undefined>;
  selectedPaths(): readonly string[];
  secretWarning(message: string): Promise<Clarification | undefined>;
  /** Updates the panel: with the whole state, or with `message` alone if one is given. */
  show(message?: ToChatPanel): void;
  save(chat: Chat): void;
  log(error: unknown): void;
  offerModels(): void;
}

export type SessionState = Pick<
  ChatState,
  'id' | 'conversation' | 'busy' | 'streaming' | 'status' | 'notices' | 'error' | 'clarification' | 'meter'
>;

const NO_MODEL = 'No model is connected for chat. Choose or connect one, then send again.';
/** A crash loses at most this much of a draft or of an answer that is streaming. */
const SAVE_INTERVAL_MS = 500;

/** One open chat. It runs one turn at a time, whether or not the panel is open. */
export class ChatSession {
  private turn?: AbortController;
  /** The user's edits during a turn, to repeat on each conversation that the turn reports. */
  private edits: ((conversation: Conversation) => Conversation)[] = [];
  private streaming = '';
  private status?: string;
  private notices: string[] = [];
  private error?: string;
  /** Why the next request cannot be built. */
  private previewError?: string;
  private clarification?: Clarification;
  private meter?: Meter;
  private saveTimer?: NodeJS.Timeout;
  private closed = false;

  constructor(
    public chat: Chat,
    private readonly host: SessionHost,
  ) {}

  get state(): SessionState {
    const { chat, streaming, status, notices, meter, clarification: question } = this;
    const clarification = question && { ...question, choices: question.choices.map(({ label }) => label) };
    const { id, conversation } = chat;
    const error = this.error ?? this.previewError;
    return { id, conversation, busy: !!this.turn, streaming, status, notices, error, clarification, meter };
  }

  async send(text: string): Promise<void> {
    this.setDraft(text);
    if (this.turn || text.trim() === '') return;
    let warning: Clarification | undefined;
    try {
      warning = await this.host.secretWarning(text);
    } catch (error) {
      return this.fail(error);
    }
    this.clarification = warning ?? clarificationFor(text, this.host.selectedPaths());
    if (this.clarification) this.host.show();
    else await this.ask(text, text);
  }

  /** Answers the clarifying question. Without a choice, the draft is sent as it is. */
  async clarify(choice?: number): Promise<void> {
    const text = choice === undefined ? this.chat.draft : this.clarification?.choices[choice]?.message;
    if (this.clarification && text !== undefined) await this.ask(text);
  }

  async retry(): Promise<void> {
    if (lastQuestionIndex(this.chat.conversation.messages) < 0) return;
    await this.run(() => withoutLastAnswer(this.chat.conversation));
  }

  stop(): void {
    this.turn?.abort();
  }

  setDraft(draft: string): void {
    if (draft === this.chat.draft) return;
    this.change({ draft });
    if (!this.clarification) return;
    this.clarification = undefined;
    this.host.show();
  }

  edit(edit: (conversation: Conversation) => Conversation): void {
    if (this.turn) this.edits.push(edit);
    this.change({ conversation: edit(this.chat.conversation) });
    this.host.show();
  }

  /** Sets the token meter to the size of the next request, with the draft as its question. */
  async measure(signal: AbortSignal): Promise<void> {
    const next = await this.preview(signal).catch((error: unknown) => new Error(errorMessage(error)));
    if (signal.aborted || this.turn) return;
    const previewError = next instanceof Error ? next.message : undefined;
    if (previewError !== undefined && previewError !== this.previewError) this.host.log(next);
    if (next && this.error === NO_MODEL) this.error = undefined;
    this.previewError = previewError;
    this.meter = next instanceof Error ? undefined : next?.meter;
    this.host.show();
  }

  /** The text of the last request, or else of the one that would be sent. Undefined if that needs a model. */
  async request(): Promise<string | undefined> {
    if (this.chat.lastRequest !== undefined) return this.chat.lastRequest;
    const next = await this.preview(new AbortController().signal);
    return next && requestText('Not sent yet. This is what would be sent.', next);
  }

  fail(error: unknown): void {
    this.host.log(error);
    this.error = errorMessage(error);
    this.host.show();
  }

  /** Stops any turn and saves what there is, at once. */
  close(): void {
    this.stop();
    if (this.saveTimer) this.save();
    this.closed = true;
  }

  private async preview(signal: AbortSignal): Promise<MeteredRequest | undefined> {
    const environment = await this.host.environment();
    const { conversation, draft } = this.chat;
    return environment && previewRequest(withUserMessage(conversation, draft), environment, signal);
  }

  private ask(text: string, draft = this.chat.draft): Promise<void> {
    return this.run(() => {
      const conversation = withUserMessage(this.chat.conversation, text);
      this.change({ conversation });
      // Whatever the user has typed since sending stays in the draft.
      const typed = this.chat.draft;
      this.change({ draft: typed.startsWith(draft) ? typed.slice(draft.length).trimStart() : typed });
      if (typed.startsWith(draft)) this.host.show({ type: 'draft', text: '' });
      this.save();
      return conversation;
    });
  }

  /** `begin` gives the conversation to answer. It is called only once there is a model to ask. */
  private async run(begin: () => Conversation): Promise<void> {
    if (this.turn) return;
    const { signal } = (this.turn = new AbortController());
    this.error = this.previewError = this.clarification = undefined;
    this.notices = [];
    this.host.show();
    try {
      const environment = await this.host.environment();
      if (signal.aborted) return;
      if (environment) return await this.answer(begin(), environment, signal);
      this.error = NO_MODEL;
      this.host.offerModels();
    } catch (error) {
      this.fail(error);
    } finally {
      this.turn = this.status = undefined;
      this.streaming = '';
      if (this.saveTimer) this.save();
      this.host.show();
    }
  }

  private async answer(
    start: Conversation,
    environment: ChatEnvironment,
    signal: AbortSignal,
  ): Promise<void> {
    const before = this.chat.conversation;
    this.edits = [];
    this.setConversation(start);
    this.host.show();
    const onEvent = (event: TurnEvent): void => this.onTurnEvent(event, environment.chatModel.model.name);
    const { conversation, error } = await takeTurn(start, environment, { signal, onEvent });
    // If a retry gave no answer, the previous answer is restored.
    const { length } = conversation.messages;
    if (length === start.messages.length && length < before.messages.length) this.setConversation(before);
    if (error) throw error;
  }

  private onTurnEvent(event: TurnEvent, modelName: string): void {
    switch (event.type) {
      case 'text':
        this.streaming += event.text;
        this.saveSoon();
        if (this.status === undefined) return this.host.show(event);
        this.status = undefined;
        break;
      case 'conversation':
        this.setConversation(event.conversation);
        break;
      case 'request':
        this.change({ lastRequest: requestText(`Sent to ${modelName}.`, event) });
        this.meter = event.meter;
        this.status = undefined;
        break;
      case 'status':
        this.status = event.text;
        break;
      case 'notice':
        this.notices = [...this.notices, event.text];
    }
    this.host.show();
  }

  private setConversation(conversation: Conversation): void {
    this.streaming = '';
    this.change({ conversation: this.edits.reduce((edited, edit) => edit(edited), conversation) });
  }

  private change(change: Partial<Chat>): void {
    this.chat = { ...this.chat, ...change };
    this.saveSoon();
  }

  private saveSoon(): void {
    if (!this.closed) this.saveTimer ??= setTimeout(() => this.save(), SAVE_INTERVAL_MS);
  }

  private save(): void {
    clearTimeout(this.saveTimer);
    this.saveTimer = undefined;
    const { conversation } = this.chat;
    const partial = { role: 'assistant', text: this.streaming, unfinished: 'stopped' } as const;
    const messages = this.streaming === '' ? conversation.messages : [...conversation.messages, partial];
    try {
      this.host.save({ ...this.chat, conversation: { ...conversation, messages } });
    } catch (error) {
      this.fail(new Error(`This chat could not be saved. ${errorMessage(error)}`, { cause: error }));
    }
  }
}
