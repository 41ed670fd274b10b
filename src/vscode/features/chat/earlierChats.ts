import * as vscode from 'vscode';
import { plural } from '../../../engine/model/numbers';
import { inform } from '../../services/ui/notifications';
import type { LiveChat } from './chatController';
import type { ChatEntry, StoredChats } from './storedChats';

const DELETE: vscode.QuickInputButton = { iconPath: new vscode.ThemeIcon('trash'), tooltip: 'Delete Chat' };

/** Lists the stored chats until one is opened, which it returns true for, or the user leaves. */
export async function openEarlierChat(chats: StoredChats, live: LiveChat): Promise<boolean> {
  let entries = await chats.list();
  if (entries.length === 0) inform('This workspace has no earlier chats.');
  while (entries.length > 0) {
    const choice = await pick(entries, live.session.chat.id);
    if (!choice) return false;
    const { id, title } = choice.entry;
    const isOpen = id === live.session.chat.id;
    if (!choice.toDelete) {
      const chat = isOpen ? undefined : chats.load(id);
      if (chat) live.open(chat);
      return isOpen || chat !== undefined;
    }
    const detail = `"${title}" cannot be brought back.`;
    if (await vscode.window.showWarningMessage('Delete this chat?', { modal: true, detail }, 'Delete')) {
      if (isOpen) live.open();
      chats.delete(id);
      entries = entries.filter((entry) => entry.id !== id);
    }
  }
  return false;
}

function pick(
  entries: readonly ChatEntry[],
  openId: string,
): Promise<{ entry: ChatEntry; toDelete?: boolean } | undefined> {
  const list = vscode.window.createQuickPick<vscode.QuickPickItem & { entry: ChatEntry }>();
  list.title = 'Open Earlier Chat';
  list.placeholder = 'The chats of this workspace, newest first';
  list.items = entries.map((entry) => {
    const time = new Date(entry.savedAt).toLocaleString(undefined, {
      dateStyle: 'medium',
      timeStyle: 'short',
    });
    return {
      entry,
      // A label draws `$(name)` as an icon.
      label: entry.title.replaceAll('$(', '$\u200b('),
      description: `${plural(entry.questions, 'question')} · ${time}`,
      iconPath: new vscode.ThemeIcon(entry.id === openId ? 'check' : 'blank'),
      buttons: [DELETE],
    };
  });
  return new Promise((resolve) => {
    list.onDidAccept(() => {
      resolve(list.selectedItems[0]);
      list.hide();
    });
    list.onDidTriggerItemButton(({ item }) => {
      resolve({ entry: item.entry, toDelete: true });
      list.hide();
    });
    list.onDidHide(() => {
      resolve(undefined);
      list.dispose();
    });
    list.show();
  });
}
