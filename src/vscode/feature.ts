import * as vscode from 'vscode';
import { errorMessage } from '../node/platform/fileSystem';
import { showError } from './services/ui/notifications';

/** One thing that a user does. Each folder of features/ exports a function that makes one from the services. */
export interface Feature {
  readonly commands?: Commands;
  /** Views, listeners and watchers, which are disposed of with the extension. */
  readonly subscriptions?: readonly { dispose(): unknown }[];
}

/** Handlers by command id. */
export type Commands = Readonly<Record<string, (...args: never[]) => unknown>>;

/** A command that fails leaves its stack in the log and shows one message. */
export function registerFeature(
  { commands = {}, subscriptions = [] }: Feature,
  log: vscode.LogOutputChannel,
): vscode.Disposable {
  const registrations = Object.entries(commands).map(([id, handler]) =>
    vscode.commands.registerCommand(id, async (...args: never[]) => {
      try {
        await handler(...args);
      } catch (error) {
        log.error(`${id} failed.`, error);
        showError(`Context Fit: ${errorMessage(error)}`, { 'Show Log': 'contextFit.showLog' });
      }
    }),
  );
  return vscode.Disposable.from(...registrations, ...subscriptions);
}
