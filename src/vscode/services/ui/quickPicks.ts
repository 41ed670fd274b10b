import * as vscode from 'vscode';

/** Like `showQuickPick`, but it checks the current choice and opens on it, so that Enter changes nothing. */
export async function pickOne<T extends vscode.QuickPickItem>(
  items: readonly T[],
  { title, placeholder, active }: { title: string; placeholder: string; active?: T },
): Promise<T | undefined> {
  const pick = vscode.window.createQuickPick<vscode.QuickPickItem & { item: T }>();
  Object.assign(pick, { title, placeholder, matchOnDescription: true });
  pick.items = items.map((item) => ({ iconPath: checkIcon(item === active), ...item, item }));
  if (active) pick.activeItems = pick.items.filter(({ item }) => item === active);
  return showUntilClosed(pick, () => pick.selectedItems[0]?.item);
}

/** Shows a quick pick and disposes of it. Gives `answer()` if the user accepts, and undefined otherwise. */
export function showUntilClosed<T extends vscode.QuickPickItem, A>(
  pick: vscode.QuickPick<T>,
  answer: () => A,
): Promise<A | undefined> {
  return new Promise((resolve) => {
    pick.onDidAccept(() => {
      resolve(answer());
      pick.hide();
    });
    pick.onDidHide(() => {
      resolve(undefined);
      pick.dispose();
    });
    pick.show();
  });
}

/** A check mark for the current choice, and a blank that aligns the other items with it. */
export function checkIcon(isCurrent: boolean): vscode.ThemeIcon {
  return new vscode.ThemeIcon(isCurrent ? 'check' : 'blank');
}

export function separator(label: string): vscode.QuickPickItem {
  return { label, kind: vscode.QuickPickItemKind.Separator };
}
