import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import { NEW_CONVERSATION } from '../../../engine/chat/conversation';
import type { ChatEnvironment } from '../../../engine/chat/environment';
import { MessageTokenCache } from '../../../engine/chat/requestTokens';
import type { ToChatPanel } from '../../../webview/chatMessages';
import { chatEnvironment } from '../../services/chat/chatEnvironment';
import { readSettings } from '../../services/settings/configuration';
import type { ChatParts } from './chatFeature';
import type { ChatPanel } from './chatPanel';
import { ChatSession } from './chatSession';
import { isOn } from './panelSettings';
import type { Chat, StoredChats } from './storedChats';

const CURRENT_CHAT = 'currentChat';
const METER_DELAY_MS = 250;

/** Keeps one chat open, and the panel up to date with it, the selection, the model and the settings. */
export class LiveChat implements vscode.Disposable {
  private readonly subscriptions: vscode.Disposable;
  private readonly tokenCache = new MessageTokenCache();
  private current?: ChatSession;
  private modelName?: string;
  private task: string;
  private measuring?: AbortController;
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly parts: ChatParts,
    private readonly panel: ChatPanel,
    private readonly chats: StoredChats,
  ) {
    const { store, live, models } = parts;
    this.task = store.state.task.trim();
    this.subscriptions = vscode.Disposable.from(
      panel.onDidChangeVisibility(() => this.refresh()),
      models.onDidChange(() => this.measureSoon()),
      // It also fires for any change of our settings.
      live.onDidChange(({ counting, cancelled }) => counting || cancelled || this.refresh()),
      store.onDidChange(() => this.followTask(store.state.task.trim())),
    );
  }

  /** Read from disk when it is first needed. */
  get session(): ChatSession {
    if (this.current) return this.current;
    const id = this.parts.context.workspaceState.get(CURRENT_CHAT);
    return this.start(typeof id === 'string' ? this.chats.load(id) : undefined);
  }

  /** Without `chat`, a new one. The old one stays on disk, unless it is blank. */
  open(chat?: Chat): void {
    const old = this.session;
    old.close();
    const { id, draft, conversation } = old.chat;
    if (conversation.messages.length === 0 && draft.trim() === '') this.chats.delete(id);
    this.start(chat);
    this.showAll();
  }

  /** Types the sidebar's task in, unless that would replace a draft or repeat a question. */
  offerTask(): void {
    const { draft, conversation } = this.session.chat;
    if (draft.trim() !== '' || conversation.messages.some(({ text }) => text === this.task)) return;
    this.session.setDraft(this.task);
    this.showAll();
  }

  showAll(): void {
    this.refresh();
    this.panel.post({ type: 'draft', text: this.session.chat.draft });
  }

  /** Gathers a burst of changes, and drops any count under way. */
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
    this.current?.close();
  }

  private start(stored?: Chat): ChatSession {
    const { context, live, log } = this.parts;
    const chat = stored ?? {
      id: randomUUID(),
      conversation: { ...NEW_CONVERSATION, objective: this.task },
      draft: '',
    };
    void context.workspaceState.update(CURRENT_CHAT, chat.id);
    const session: ChatSession = new ChatSession(chat, {
      environment: () => this.environment(),
      selectedPaths: () => live.status.fit?.report.files.map(({ path }) => path) ?? [],
      show: (message) => session === this.current && this.show(message),
      save: (changed) => this.chats.save(changed),
      log: (error) => log.error('Chat:', error),
      offerModels: () => void this.parts.models.choose().catch((error: unknown) => session.fail(error)),
    });
    return (this.current = session);
  }

  private async environment(): Promise<ChatEnvironment | undefined> {
    const { packer, store, models } = this.parts;
    const partner = await models.current();
    if (this.modelName !== partner?.model.name) {
      this.modelName = partner?.model.name;
      this.show();
    }
    if (!partner) return undefined;
    const summariser = await models.summariser();
    const { prompts } = store.state;
    return chatEnvironment({
      packer,
      partner,
      summariser,
      prompts,
      tokenCache: this.tokenCache,
      selection: () => store.state.selection,
    });
  }

  /** Until the first message, the objective is the sidebar's task, unless the user has written another. */
  private followTask(task: string): void {
    const previous = this.task;
    this.task = task;
    const conversation = this.current?.chat.conversation;
    if (task === previous || conversation?.messages.length !== 0) return;
    if (conversation.objective === previous) this.session.edit((old) => ({ ...old, objective: task }));
  }

  private refresh(): void {
    this.show();
    this.measureSoon();
  }

  private show(message?: ToChatPanel): void {
    if (message) return this.panel.post(message);
    if (!this.panel.visible) return;
    const state = {
      ...this.session.state,
      modelName: this.modelName,
      sidebarBudget: readSettings().budget.tokens,
      concise: isOn('concise'),
      metadataFirst: isOn('metadataFirst'),
    };
    this.panel.post({ type: 'state', state });
  }
}
