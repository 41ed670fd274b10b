import * as vscode from 'vscode';
import { withPin } from '../../../engine/chat/conversation';
import { MAX_CONTEXT_SHARE } from '../../../engine/chat/windowShares';
import { errorMessage } from '../../../node/platform/fileSystem';
import type { ChatAction, FromChatPanel } from '../../../webview/chatMessages';
import type { Feature } from '../../feature';
import { chooseModel } from '../../services/modelPicker';
import type { Services } from '../../services/services';
import { writeSetting } from '../../services/settings/configuration';
import { inform, warn } from '../../services/ui/notifications';
import { ChatController } from './chatController';
import { chatFolder } from './chatFolder';
import { ChatPanel } from './chatPanel';
import { openEarlierChat } from './earlierChats';
import { sendToChatCommands } from './sendToChat';
import { StoredChats } from './storedChats';
import { codeInserter, requestDocument } from './textEditors';

const REPORTED_CHATS = 'reportedChats';
const LARGEST_PERCENT = Math.round(MAX_CONTEXT_SHARE * 100);

/** The chat panel, and the commands that lead to it or to the editor's Chat. */
export function chatFeature(services: Services): Feature {
  const { context, configuration } = services;
  const storage = context.storageUri ?? context.globalStorageUri;
  const chats = workspaceChats(services);
  const panel = new ChatPanel(services, receive, () => chat.refresh());
  const chat: ChatController = new ChatController(services, panel, chats);
  const inserter = codeInserter();
  const requestViewer = requestDocument();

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
      if (text !== undefined) return requestViewer.show(text);
      inform('A request depends on the model, and none is connected.', {
        'Connect a Model': 'contextFit.connectModel',
      });
    },
    chooseModel: () => chooseModel(services, 'chat'),
    chooseContextShare,
    toggleConcise: () => writeSetting('chat.concise', !configuration.read().chat.concise),
    toggleMetadataFirst: () => writeSetting('chat.metadataFirst', !configuration.read().chat.metadataFirst),
  };

  function handle(message: FromChatPanel): unknown {
    const { session } = chat;
    switch (message.type) {
      case 'ready':
        if (message.lastEdit) session.recoverDraft(message.lastEdit);
        return chat.showAll();
      case 'action':
        return actions[message.action]();
      case 'draft':
        return session.typeDraft(message);
      case 'send':
        chat.stopMeasuring();
        return session.send(message.text);
      case 'clarify':
        return session.clarify(message.choice);
      case 'pin':
        return session.edit((old) => withPin(old, message.index, message.pinned));
      case 'showAnswer':
        return session.showAnswer(message.position);
      case 'setObjective':
        return session.setObjective(message.text);
      case 'removeConstraint':
        return session.edit((old) => ({
          ...old,
          constraints: old.constraints.filter((text) => text !== message.text),
        }));
      case 'copy':
        return vscode.env.clipboard.writeText(message.text);
      case 'insert':
        return inserter.insert(message.text);
      case 'apply':
        return vscode.commands.executeCommand('contextFit.applyEdits', message.text);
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

  return {
    subscriptions: [chat, panel, inserter, requestViewer],
    commands: {
      ...sendToChatCommands(services, storage, sendToPanel),
      'contextFit.openChat': () => panel.reveal(),
      'contextFit.newChat': actions.newChat,
      'contextFit.openConversation': actions.openConversation,
    },
  };
}

function workspaceChats(services: Services): StoredChats {
  const { storageUri, globalStorageUri } = services.context;
  const { workspaceFile, workspaceFolders } = vscode.workspace;
  const identity =
    workspaceFile && workspaceFile.scheme !== 'untitled' ? workspaceFile : workspaceFolders?.[0]?.uri;
  const places = {
    globalStorage: globalStorageUri.fsPath,
    workspaceStorage: storageUri?.fsPath,
    workspace: identity?.toString(),
    inBrowser: vscode.env.uiKind === vscode.UIKind.Web,
  };
  const onUnreadable = (path: string, why: string): void =>
    warnOnce(services, `The chat in ${path} was not read, and is left as it is. ${why}`);
  return new StoredChats(
    () => chatFolder(places, (path, error) => onUnreadable(path, errorMessage(error))),
    onUnreadable,
  );
}

/** Logs the problem each time, but shows it only once in a workspace. */
function warnOnce({ context: { workspaceState }, log }: Services, problem: string): void {
  const reported = workspaceState.get<string[]>(REPORTED_CHATS, []);
  log.warn(problem);
  if (reported.includes(problem)) return;
  void workspaceState.update(REPORTED_CHATS, [...reported, problem]);
  warn(problem);
}

async function chooseContextShare(): Promise<void> {
  const answer = await vscode.window.showInputBox({
    title: 'Share for Context',
    prompt: "The percentage of the window for your files. What they take is the conversation's loss.",
    value: `${String(vscode.workspace.getConfiguration('contextFit.chat').get('contextPercent'))}%`,
    validateInput: (text) =>
      percentIn(text) ? undefined : `Type a percentage from 1 to ${LARGEST_PERCENT}.`,
  });
  const percent = percentIn(answer ?? '');
  if (percent) await writeSetting('chat.contextPercent', percent);
}

function percentIn(text: string): number | undefined {
  const percent = Number(text.replace(/%\s*$/, ''));
  return percent >= 1 && percent <= LARGEST_PERCENT ? percent : undefined;
}
