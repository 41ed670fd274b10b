import * as vscode from 'vscode';
import { withoutLinks } from './wording';

/** By button title, a command's id or what to do. */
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
