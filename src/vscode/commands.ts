import * as vscode from 'vscode';
import { errorMessage } from '../node/platform/fileSystem';
import { showError } from './services/ui/notifications';

/** Handlers by command id. */
export type Commands = Readonly<Record<string, (...args: never[]) => unknown>>;

/** A command that fails leaves its stack in the log and shows one message. */
export function registerCommands(log: vscode.LogOutputChannel, commands: Commands): vscode.Disposable {
  const all: Commands = { ...commands, 'contextFit.showLog': () => log.show() };
  const registrations = Object.entries(all).map(([id, handler]) =>
    vscode.commands.registerCommand(id, async (...args: never[]) => {
      try {
        await handler(...args);
      } catch (error) {
        log.error(`${id} failed.`, error);
        showError(`Context Fit: ${errorMessage(error)}`, { 'Show Log': 'contextFit.showLog' });
      }
    }),
  );
  return vscode.Disposable.from(...registrations);
}
