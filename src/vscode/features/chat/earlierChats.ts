import * as vscode from 'vscode';
import { plural } from '../../../engine/model/numbers';
import { checkIcon, showUntilClosed } from '../../services/ui/input';
import { confirm, inform } from '../../services/ui/notifications';
import { withoutIcons } from '../../services/ui/wording';
import type { ChatController } from './chatController';
import type { ChatEntry, StoredChats } from './storedChats';

const DELETE: vscode.QuickInputButton = { iconPath: new vscode.ThemeIcon('trash'), tooltip: 'Delete Chat' };

/** Lists the stored chats, to open or delete. True if one was opened. */
export async function openEarlierChat(chats: StoredChats, controller: ChatController): Promise<boolean> {
  let entries = await chats.list();
  if (entries.length === 0) inform('This workspace has no earlier chats.');
  while (entries.length > 0) {
    const choice = await pickChat(entries, controller.session.chat.id);
    if (!choice) return false;
    const { id, title } = choice.entry;
    const isOpen = id === controller.session.chat.id;
    if (!choice.toDelete) {
      const chat = isOpen ? undefined : chats.load(id);
      if (chat) controller.open(chat);
      return isOpen || chat !== undefined;
    }
    if (await confirm('Delete this chat?', `"${title}" cannot be brought back.`, 'Delete')) {
      if (isOpen) controller.open();
      chats.delete(id);
      entries = entries.filter((entry) => entry.id !== id);
    }
  }
  return false;
}

async function pickChat(
  entries: readonly ChatEntry[],
  openId: string,
): Promise<{ entry: ChatEntry; toDelete?: boolean } | undefined> {
  const list = vscode.window.createQuickPick<vscode.QuickPickItem & { entry: ChatEntry }>();
  list.title = 'Open Earlier Chat';
  list.placeholder = 'The chats of this workspace, newest first';
  list.matchOnDetail = true;
  // When the palette or a dialog closes, the chat panel takes the focus back a moment later.
  list.ignoreFocusOut = true;
  list.items = entries.map((entry) => {
    const time = new Date(entry.savedAt).toLocaleString(undefined, {
      dateStyle: 'medium',
      timeStyle: 'short',
    });
    return {
      entry,
      label: withoutIcons(entry.title),
      description: `${plural(entry.questions, 'question')} · ${time}`,
      detail: entry.opening && withoutIcons(entry.opening),
      iconPath: checkIcon(entry.id === openId),
      buttons: [DELETE],
    };
  });
  let toDelete: ChatEntry | undefined;
  list.onDidTriggerItemButton(({ item }) => {
    toDelete = item.entry;
    list.hide();
  });
  const accepted = await showUntilClosed(list, () => list.selectedItems[0]);
  return toDelete ? { entry: toDelete, toDelete: true } : accepted;
}
