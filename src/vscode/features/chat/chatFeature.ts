import * as vscode from 'vscode';
import { withPin } from '../../../engine/chat/conversation';
import type { Packer } from '../../../node/packer/packer';
import type { ChatAction, FromChatPanel } from '../../../webview/chatMessages';
import type { Commands } from '../../commands';
import type { LiveFit } from '../../services/liveFit/liveFit';
import type { ChatModels } from '../../services/models/chatModels';
import type { Store } from '../../services/state/store';
import { inform, warn } from '../../services/ui/notifications';
import { LiveChat } from './chatController';
import { ChatPanel } from './chatPanel';
import { codeInserter } from './codeInserter';
import { openEarlierChat } from './earlierChats';
import { chooseContextShare, toggle } from './panelSettings';
import { requestDocument } from './requestDocument';
import { chatCommands } from './sendToChat';
import { StoredChats } from './storedChats';

export interface ChatParts {
  readonly context: vscode.ExtensionContext;
  readonly packer: Packer;
  readonly store: Store;
  readonly live: LiveFit;
  readonly models: ChatModels;
  readonly log: vscode.LogOutputChannel;
}

const REPORTED_CHATS = 'reportedChats';

/** Our chat panel, and the commands that lead to it or to the editor's Chat. */
export function registerChat(parts: ChatParts): vscode.Disposable & { readonly commands: Commands } {
  const { context, models, log } = parts;
  const storage = context.storageUri ?? context.globalStorageUri;
  const chats = new StoredChats(vscode.Uri.joinPath(storage, 'chats').fsPath, (path, why) =>
    reportOnce(parts, `The chat in ${path} was not read, and is left as it is. ${why}`),
  );
  const panel = new ChatPanel(context.extensionUri, log);
  const chat = new LiveChat(parts, panel, chats);
  const inserter = codeInserter();
  const request = requestDocument();

  const actions: Record<ChatAction, () => unknown> = {
    stop: () => chat.session.stop(),
    retry: () => chat.session.retry(),
    newChat() {
      chat.open();
      panel.reveal();
    },
    async openConversation() {
      if (await openEarlierChat(chats, chat)) panel.reveal();
    },
    async showRequest() {
      const text = await chat.session.request();
      if (text !== undefined) return request.show(text);
      inform('A request depends on the model, and none is connected.', {
        'Connect a Model': 'contextFit.connectModel',
      });
    },
    chooseModel: () => models.choose(),
    chooseContextShare,
    toggleConcise: () => toggle('concise'),
    toggleMetadataFirst: () => toggle('metadataFirst'),
  };

  function handle(message: FromChatPanel): unknown {
    const { session } = chat;
    switch (message.type) {
      case 'ready':
        return chat.showAll();
      case 'action':
        return actions[message.action]();
      case 'draft':
        return session.setDraft(message.text);
      case 'send':
        chat.stopMeasuring();
        return session.send(message.text);
      case 'clarify':
        return session.clarify(message.choice);
      case 'pin':
        return session.edit((old) => withPin(old, message.index, message.pinned));
      case 'setObjective':
        return session.edit((old) => ({ ...old, objective: message.text }));
      case 'removeConstraint':
        return session.edit((old) => ({
          ...old,
          constraints: old.constraints.filter((text) => text !== message.text),
        }));
      case 'copy':
        return vscode.env.clipboard.writeText(message.text);
      case 'insert':
        return inserter.insert(message.text);
      case 'openLink':
        return vscode.env.openExternal(vscode.Uri.parse(message.url, true));
    }
  }

  async function receive(message: FromChatPanel): Promise<void> {
    try {
      await handle(message);
    } catch (error) {
      chat.session.fail(error);
    }
    chat.measureSoon();
  }

  function sendToPanel(): void {
    chat.offerTask();
    panel.reveal();
  }

  const subscription = panel.onDidReceive(receive);
  return Object.assign(vscode.Disposable.from(chat, subscription, panel, inserter, request), {
    commands: {
      ...chatCommands(parts, storage, sendToPanel),
      'contextFit.openChat': () => panel.reveal(),
      'contextFit.newChat': actions.newChat,
      'contextFit.openConversation': actions.openConversation,
    },
  });
}

function reportOnce({ context: { workspaceState }, log }: ChatParts, problem: string): void {
  const reported = workspaceState.get<string[]>(REPORTED_CHATS, []);
  log.warn(problem);
  if (reported.includes(problem)) return;
  void workspaceState.update(REPORTED_CHATS, [...reported, problem]);
  warn(problem);
}
