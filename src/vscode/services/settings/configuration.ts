import * as vscode from 'vscode';
import { type Discoveries, NO_DISCOVERIES } from './discoveries';
import { type ChatChoices, parseChatSettings } from './parseChatSettings';
import { parseSettings, type Settings } from './parseSettings';

const SECTION = 'contextFit';

let discoveries = NO_DISCOVERIES;
const discovered = new vscode.EventEmitter<Discoveries>();

export const onDidDiscover = discovered.event;

export function readSettings(): Settings {
  const configuration = vscode.workspace.getConfiguration(SECTION);
  return parseSettings((key) => configuration.get(key), discoveries);
}

export function readChatChoices(): ChatChoices {
  const configuration = vscode.workspace.getConfiguration(SECTION);
  return parseChatSettings((key) => configuration.get(key));
}

/** As it is written, whereas `readSettings` puts the default in place of an unknown one. */
export function chosenModelId(): string {
  return String(vscode.workspace.getConfiguration(SECTION).get('model'));
}

export function onDidChangeSettings(listener: () => void): vscode.Disposable {
  const configured = vscode.workspace.onDidChangeConfiguration((event) => {
    if (event.affectsConfiguration(SECTION) || event.affectsConfiguration('files.encoding')) listener();
  });
  return vscode.Disposable.from(
    configured,
    onDidDiscover(() => listener()),
  );
}

export function readDiscoveries(): Discoveries {
  return discoveries;
}

/** Limits that were discovered count as settings: the budget and the views follow them. */
export function updateDiscoveries(change: Partial<Discoveries>): void {
  const next = { ...discoveries, ...change };
  if (JSON.stringify(next) === JSON.stringify(discoveries)) return;
  discoveries = next;
  discovered.fire(next);
}

/** Writes where the setting is in force, since a workspace's value would hide a new user value. */
export async function writeSetting(
  key: string,
  value: string | number | readonly unknown[] | null,
): Promise<void> {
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
