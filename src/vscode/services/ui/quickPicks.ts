import * as vscode from 'vscode';

interface PickOptions<T> {
  readonly title: string;
  readonly placeholder: string;
  readonly active?: T;
}

/** Like `showQuickPick`, but it opens on the current choice, so that Enter changes nothing. */
export async function pickOne<T extends vscode.QuickPickItem>(
  items: readonly T[],
  { title, placeholder, active }: PickOptions<T>,
): Promise<T | undefined> {
  const pick = vscode.window.createQuickPick<T>();
  Object.assign(pick, { title, placeholder, matchOnDescription: true, items });
  if (active) pick.activeItems = [active];
  return showUntilClosed(pick, () => pick.selectedItems[0]);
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
