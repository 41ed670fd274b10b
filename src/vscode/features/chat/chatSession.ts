import { type Clarification, clarificationFor } from '../../../engine/chat/clarification';
import { type Conversation, lastQuestionIndex, withUserMessage } from '../../../engine/chat/conversation';
import type { ChatEnvironment, Meter, MeteredRequest, TurnEvent } from '../../../engine/chat/environment';
import { previewRequest, takeTurn } from '../../../engine/chat/turn';
import { errorMessage } from '../../../node/platform/fileSystem';
import type { ChatState, DraftEdit, ToChatPanel } from '../../../webview/chatMessages';
import { lastAnswer, otherAnswers, withAnswerAt } from './answers';
import { afterFailure, asEarlier, requestText } from './requestText';
import type { Chat } from './storedChats';

/** What a session needs from the editor. */
export interface SessionHost {
  /** Absent while no model is connected. */
  environment(): Promise<ChatEnvironment | undefined>;
  selectedPaths(): readonly string[];
  secretWarning(message: string): Promise<Clarification | undefined>;
  /** Updates the panel: with the whole state, or with `message` alone if one is given. */
  show(message?: ToChatPanel): void;
  /** Returns the id that the chat was saved under. */
  save(chat: Chat): string;
  log(error: unknown): void;
  offerModels(): void;
}

export type SessionState = Omit<ChatState, 'modelName' | 'sidebarBudget' | 'concise' | 'metadataFirst'>;

const NO_MODEL = 'No model is connected for chat. Choose or connect one, then send again.';
const PIN_SET_ASIDE =
  'The pinned answer is set aside, so requests do not carry it until you step back to it.';
const SECRET_IN_OBJECTIVE = 'The objective seems to hold a secret, and every request carries it unredacted.';
const FORKED = 'Another window changed this chat, so this is now a copy. Earlier Chats has both.';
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
  private usage?: ChatState['usage'];
  /** How long the turn has reported nothing. */
  private silentSeconds = 0;
  /** During a retry, the position of the answer to go back to if no new one comes. */
  private retriedAnswer?: number;
  private saveTimer?: NodeJS.Timeout;
  private closed = false;

  constructor(
    public chat: Chat,
    private readonly host: SessionHost,
  ) {}

  get state(): SessionState {
    const { chat, streaming, status, notices, meter, usage, silentSeconds, clarification: question } = this;
    const clarification = question && { ...question, choices: question.choices.map(({ label }) => label) };
    const { id, conversation, setAside } = chat;
    const error = this.error ?? this.previewError;
    const turn = { busy: !!this.turn, streaming, status, silentSeconds, notices, error };
    return { id, conversation, setAside, ...turn, clarification, meter, usage };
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
    // The user has gone to another chat, where they would neither see this turn nor be able to stop it.
    if (this.closed) return;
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
    await this.run(() => {
      this.retriedAnswer = otherAnswers(this.chat).position;
      this.changeAnswer(Infinity);
      return this.chat.conversation;
    });
  }

  /** Puts another of the last question's answers into the conversation. */
  showAnswer(position: number): void {
    const others = otherAnswers(this.chat);
    if (this.turn || position > others.answers.length || position === others.position) return;
    this.error = undefined;
    this.changeAnswer(position);
    this.host.show();
  }

  /** Puts `task` into the draft, unless it was asked already. It replaces an earlier task, but never the user's own words. */
  offerTask(task: string): void {
    const { draft, offeredTask, conversation } = this.chat;
    const own = draft.trim() === offeredTask ? '' : draft.trimEnd();
    const isNew = !own.includes(task) && !conversation.messages.some(({ text }) => text.trim() === task);
    this.setDraft((isNew ? [own, task] : [own]).filter((text) => text !== '').join('\n\n'));
    if (task !== offeredTask) this.change({ offeredTask: task });
  }

  stop(): void {
    this.turn?.abort();
  }

  typeDraft({ text, time }: Omit<DraftEdit, 'chatId'>): void {
    this.change({ draftTime: time });
    this.setDraft(text);
  }

  /** Takes the panel's last edit, if it never arrived. */
  recoverDraft(edit: DraftEdit): void {
    if (edit.chatId === this.chat.id && edit.time > (this.chat.draftTime ?? 0)) this.typeDraft(edit);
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

  async setObjective(objective: string): Promise<void> {
    this.notices = this.notices.filter((text) => text !== SECRET_IN_OBJECTIVE);
    this.edit((old) => ({ ...old, objective }));
    if (!(await this.host.secretWarning(objective)) || this.chat.conversation.objective !== objective) return;
    this.notices = [...this.notices, SECRET_IN_OBJECTIVE];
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
    const clock = setInterval(
      () => this.host.show({ type: 'silence', seconds: ++this.silentSeconds }),
      1_000,
    );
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
      clearInterval(clock);
      this.silentSeconds = 0;
      this.turn = this.status = this.retriedAnswer = undefined;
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
    this.edits = [];
    this.usage = undefined;
    this.retitleRequest(asEarlier);
    this.setConversation(start);
    this.host.show();
    const onEvent = (event: TurnEvent): void => this.onTurnEvent(event, environment.chatModel.model.name);
    const { error } = await takeTurn(start, environment, { signal, onEvent });
    const answered = this.withSomeAnswer(this.chat);
    if (answered !== this.chat) this.notices = this.notices.filter((text) => text !== PIN_SET_ASIDE);
    this.change(answered);
    if (!error) return;
    this.retitleRequest((text) => afterFailure(text, error));
    throw error;
  }

  private changeAnswer(position: number): void {
    const wasPinned = lastAnswer(this.chat).some((message) => message.role !== 'tool' && message.pinned);
    this.notices = wasPinned ? [PIN_SET_ASIDE] : [];
    this.change(withAnswerAt(this.chat, position));
  }

  /** Undoes a retry that has brought no answer. */
  private withSomeAnswer(chat: Chat): Chat {
    if (this.retriedAnswer === undefined || lastAnswer(chat).length > 0) return chat;
    return withAnswerAt(chat, this.retriedAnswer);
  }

  private retitleRequest(retitle: (text: string) => string): void {
    const { lastRequest } = this.chat;
    if (lastRequest !== undefined) this.change({ lastRequest: retitle(lastRequest) });
  }

  private onTurnEvent(event: TurnEvent, modelName: string): void {
    this.silentSeconds = 0;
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
      case 'usage':
        this.usage = event;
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
      const id = this.host.save(
        this.withSomeAnswer({ ...this.chat, conversation: { ...conversation, messages } }),
      );
      if (id === this.chat.id) return;
      this.chat = { ...this.chat, id };
      this.notices = [...this.notices, FORKED];
      this.host.show();
    } catch (error) {
      this.fail(new Error(`This chat could not be saved. ${errorMessage(error)}`, { cause: error }));
    }
  }
}
