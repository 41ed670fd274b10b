import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import { NEW_CONVERSATION } from '../../../engine/chat/conversation';
import type { ChatEnvironment } from '../../../engine/chat/environment';
import { FileMemory } from '../../../engine/chat/fileMemory';
import { MessageTokenCache } from '../../../engine/chat/requestTokens';
import type { ToChatPanel } from '../../../webview/chatMessages';
import { chatEnvironment } from '../../services/chatEnvironment';
import { chooseModel } from '../../services/modelPicker';
import { secretWarning } from '../../services/secretWarning';
import type { Services } from '../../services/services';
import type { ChatPanel } from './chatPanel';
import { ChatSession } from './chatSession';
import type { Chat, StoredChats } from './storedChats';

const CURRENT_CHAT = 'currentChat';
const METER_DELAY_MS = 400;

/** Keeps one chat open, and the panel up to date with it, the selection, the model and the settings. */
export class ChatController implements vscode.Disposable {
  private readonly subscriptions: vscode.Disposable;
  private readonly tokenCache = new MessageTokenCache();
  private readonly fileMemory = new FileMemory();
  private openSession?: ChatSession;
  private modelName?: string;
  private measuring?: AbortController;
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly services: Services,
    private readonly panel: ChatPanel,
    private readonly chats: StoredChats,
  ) {
    const { live, models } = services;
    this.subscriptions = vscode.Disposable.from(
      models.onDidChange(() => this.measureSoon()),
      // The live fit also changes with any of the extension's settings.
      live.onDidChange(({ counting, cancelled }) => counting || cancelled || this.refresh()),
    );
  }

  /** The open chat, which is read from disk when it is first needed. */
  get session(): ChatSession {
    if (this.openSession) return this.openSession;
    const id = this.services.context.workspaceState.get(CURRENT_CHAT);
    return this.start(typeof id === 'string' ? this.chats.load(id) : undefined);
  }

  /** Opens `chat`, or else a new one. The previous chat stays on disk, unless it is blank. */
  open(chat?: Chat): void {
    const old = this.session;
    old.close();
    const isBlank = ({ conversation, draft }: Chat): boolean =>
      conversation.messages.length === 0 && draft.trim() === '';
    // The file decides, since another window may have written in the same chat.
    const stored = isBlank(old.chat) ? this.chats.load(old.chat.id) : undefined;
    if (stored && isBlank(stored)) this.chats.delete(stored.id);
    this.start(chat);
    this.showAll();
  }

  offerTask(): void {
    this.session.offerTask(this.services.store.state.task.trim());
    this.showAll();
  }

  showAll(): void {
    this.refresh();
    this.panel.post({ type: 'draft', text: this.session.chat.draft });
  }

  /** Updates the token meter after a burst of changes, in place of any measurement under way. */
  measureSoon(): void {
    this.stopMeasuring();
    if (!this.panel.visible || this.session.state.busy) return;
    const { signal } = (this.measuring = new AbortController());
    this.timer = setTimeout(() => void this.session.measure(signal), METER_DELAY_MS);
  }

  stopMeasuring(): void {
    this.measuring?.abort();
    clearTimeout(this.timer);
  }

  dispose(): void {
    this.subscriptions.dispose();
    this.stopMeasuring();
    this.openSession?.close();
  }

  private start(stored?: Chat): ChatSession {
    const { context, live, log } = this.services;
    const chat = stored ?? { id: randomUUID(), conversation: NEW_CONVERSATION, draft: '' };
    void context.workspaceState.update(CURRENT_CHAT, chat.id);
    const session: ChatSession = new ChatSession(chat, {
      environment: () => this.environment(),
      selectedPaths: () => live.status.fit?.report.files.map(({ path }) => path) ?? [],
      secretWarning: (message) => secretWarning(this.services, message),
      show: (message) => session === this.openSession && this.show(message),
      save: (changed) => {
        const id = this.chats.save(changed);
        if (id !== changed.id) void context.workspaceState.update(CURRENT_CHAT, id);
        return id;
      },
      log: (error) => log.error('Chat:', error),
      offerModels: () =>
        void chooseModel(this.services, 'chat').catch((error: unknown) => session.fail(error)),
    });
    return (this.openSession = session);
  }

  private async environment(): Promise<ChatEnvironment | undefined> {
    const { store, models } = this.services;
    const chatModel = await models.current();
    if (this.modelName !== chatModel?.model.name) {
      this.modelName = chatModel?.model.name;
      this.show();
    }
    return (
      chatModel &&
      chatEnvironment(this.services, chatModel, () => store.state.selection, this.fileMemory, this.tokenCache)
    );
  }

  refresh(): void {
    this.show();
    this.measureSoon();
  }

  private show(message?: ToChatPanel): void {
    if (message) return this.panel.post(message);
    if (!this.panel.visible) return;
    const { budget, chat } = this.services.configuration.read();
    const { concise, metadataFirst } = chat;
    const shown = { modelName: this.modelName, sidebarBudget: budget.tokens, concise, metadataFirst };
    this.panel.post({ type: 'state', state: { ...this.session.state, ...shown } });
  }
}
