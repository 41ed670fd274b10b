import { once } from 'node:events';
import * as vscode from 'vscode';
import type { RunOptions } from '../../../node/platform/yieldToEventLoop';
import { describeProgress, withoutLinks } from './wording';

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
