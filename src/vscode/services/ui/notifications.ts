import * as vscode from 'vscode';
import { withoutLinks } from './wording';

/** By button title, the id of a command to run or a function to call. */
export type Buttons = Readonly<Record<string, string | (() => void)>>;

type Show = (message: string, ...buttons: string[]) => Thenable<string | undefined>;

export const inform = notifier(vscode.window.showInformationMessage);
export const warn = notifier(vscode.window.showWarningMessage);
export const showError = notifier(vscode.window.showErrorMessage);

/** Returns at once: a command is done whether or not its message is answered. */
function notifier(show: Show): (message: string, buttons?: Buttons) => void {
  return (message, buttons = {}) => {
    void show(withoutLinks(message), ...Object.keys(buttons)).then((title) => {
      const command = title === undefined ? undefined : buttons[title];
      if (typeof command === 'function') command();
      else if (command !== undefined) void vscode.commands.executeCommand(command);
    });
  };
}

/** Offers the next steps, since the sidebar may be hidden. `what` is a phrase such as "3 files". */
export function confirmAdded(what: string): void {
  inform(`Added ${what}.`, { Copy: 'contextFit.copy', Preview: 'contextFit.preview' });
}

/** Asks in a modal dialog. True if the user presses `button`. */
export async function confirm(question: string, detail: string, button: string): Promise<boolean> {
  return (await vscode.window.showWarningMessage(question, { modal: true, detail }, button)) === button;
}
