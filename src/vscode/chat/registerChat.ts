import * as vscode from 'vscode';
import type { Packer } from '../../node/request';
import type { Commands } from '../commands/register';
import type { ChatModels } from '../connections/chatModels';
import type { LiveFit } from '../liveFit';
import type { Store } from '../state/store';
import { chatCommands } from '../commands/chat';

export interface ChatParts {
  readonly context: vscode.ExtensionContext;
  readonly packer: Packer;
  readonly store: Store;
  readonly live: LiveFit;
  readonly models: ChatModels;
  readonly log: vscode.LogOutputChannel;
}

/** Our chat panel, and the commands that lead to it or to the editor's Chat. */
export function registerChat({
  context,
  packer,
  store,
  live,
}: ChatParts): vscode.Disposable & { readonly commands: Commands } {
  const commands = chatCommands(packer, store, live, context.storageUri ?? context.globalStorageUri);
  return { commands, dispose: () => undefined };
}
