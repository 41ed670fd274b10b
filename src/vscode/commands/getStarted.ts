import * as vscode from 'vscode';
import type { Commands } from './register';

export function getStartedCommands(extensionId: string): Commands {
  return {
    'contextFit.getStarted': () =>
      vscode.commands.executeCommand('workbench.action.openWalkthrough', `${extensionId}#start`),
  };
}
