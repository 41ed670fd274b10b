import * as vscode from 'vscode';
import { parseSettings, type Settings } from './parseSettings';

const SECTION = 'contextFit';

export function readSettings(): Settings {
  const configuration = vscode.workspace.getConfiguration(SECTION);
  return parseSettings((key) => configuration.get(key));
}

export function onDidChangeSettings(listener: () => void): vscode.Disposable {
  return vscode.workspace.onDidChangeConfiguration((event) => {
    if (event.affectsConfiguration(SECTION) || event.affectsConfiguration('files.encoding')) listener();
  });
}

/** Writes where the setting is in force, since a workspace's value would hide a new user value. */
export async function writeSetting(key: string, value: string | number | null): Promise<void> {
  const configuration = vscode.workspace.getConfiguration(SECTION);
  if (configuration.get(key) === value) return;
  if (configuration.inspect(key)?.workspaceValue === undefined) {
    await configuration.update(key, value ?? undefined, vscode.ConfigurationTarget.Global);
  } else {
    await configuration.update(key, value, vscode.ConfigurationTarget.Workspace);
  }
}

export async function openSetting(key: string): Promise<void> {
  await vscode.commands.executeCommand('workbench.action.openSettings', `${SECTION}.${key}`);
}
