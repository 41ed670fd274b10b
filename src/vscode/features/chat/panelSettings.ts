import * as vscode from 'vscode';
import { MAX_CONTEXT_SHARE } from '../../../engine/chat/windowShares';
import { writeSetting } from '../../services/settings/configuration';

type Toggle = 'concise' | 'metadataFirst';

const LARGEST_PERCENT = Math.round(MAX_CONTEXT_SHARE * 100);

const configuration = (): vscode.WorkspaceConfiguration =>
  vscode.workspace.getConfiguration('contextFit.chat');

export function isOn(name: Toggle): boolean {
  const value = configuration().get(name);
  return typeof value === 'boolean' ? value : configuration().inspect(name)?.defaultValue === true;
}

export async function toggle(name: Toggle): Promise<void> {
  const inWorkspace = configuration().inspect(name)?.workspaceValue !== undefined;
  const { Workspace, Global } = vscode.ConfigurationTarget;
  await configuration().update(name, !isOn(name), inWorkspace ? Workspace : Global);
}

export async function chooseContextShare(): Promise<void> {
  const answer = await vscode.window.showInputBox({
    title: 'Share for Context',
    prompt: "The percentage of the window for your files. What they take is the conversation's loss.",
    value: `${String(configuration().get('contextPercent'))}%`,
    validateInput: (text) =>
      percentIn(text) ? undefined : `Type a percentage from 1 to ${LARGEST_PERCENT}.`,
  });
  const percent = percentIn(answer ?? '');
  if (percent) await writeSetting('chat.contextPercent', percent);
}

function percentIn(text: string): number | undefined {
  const percent = Number(text.replace(/%\s*$/, ''));
  return percent >= 1 && percent <= LARGEST_PERCENT ? percent : undefined;
}
