import { once } from 'node:events';
import * as vscode from 'vscode';
import type { RunOptions } from '../../../node/platform/yieldToEventLoop';
import { describeProgress, withoutLinks } from './wording';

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
export function confirmAdded(what: string, more: Buttons = {}): void {
  inform(`Added ${what}.`, { Copy: 'contextFit.copy', Preview: 'contextFit.preview', ...more });
}

/** Asks in a modal dialog. True if the user presses `button`. */
export async function confirm(question: string, detail: string, button: string): Promise<boolean> {
  return (await vscode.window.showWarningMessage(question, { modal: true, detail }, button)) === button;
}

/** Shows the progress of `work` in the status bar. */
export async function withWindowProgress<T>(
  title: string,
  work: (options: RunOptions) => Promise<T>,
): Promise<T> {
  return vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title }, (progress) =>
    work({ onProgress: reportingTo(progress) }),
  );
}

/** Shows a notification with Cancel, which gives undefined at once, even if `work` cannot be stopped. */
export async function withCancellableProgress<T>(
  title: string,
  work: (options: RunOptions & { readonly signal: AbortSignal }) => Promise<T>,
): Promise<T | undefined> {
  const location = vscode.ProgressLocation.Notification;
  const options = { location, title: withoutLinks(title), cancellable: true };
  return vscode.window.withProgress(options, (progress, token) =>
    withAbortSignal(token, (signal) =>
      Promise.race([
        once(signal, 'abort').then(() => undefined),
        work({ signal, onProgress: reportingTo(progress) }).catch((error: unknown) => {
          if (!signal.aborted) throw error;
          return undefined;
        }),
      ]),
    ),
  );
}

/** Runs `work` with a signal that aborts when the editor's token is cancelled. */
export async function withAbortSignal<T>(
  token: vscode.CancellationToken,
  work: (signal: AbortSignal) => Promise<T>,
  reason?: Error,
): Promise<T> {
  const controller = new AbortController();
  const listener = token.onCancellationRequested(() => controller.abort(reason));
  try {
    return await work(controller.signal);
  } finally {
    listener.dispose();
  }
}

function reportingTo(progress: vscode.Progress<{ message: string }>): RunOptions['onProgress'] {
  return (step) => progress.report({ message: describeProgress(step) });
}
