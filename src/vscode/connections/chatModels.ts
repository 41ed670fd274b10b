import * as vscode from 'vscode';
import type { Partner } from '../../engine/chat/environment';
import type { Commands } from '../commands/register';

/** The models that can be talked to. */
export interface ChatModels extends vscode.Disposable {
  /** Connect a Model and its kin. */
  readonly commands: Commands;
  readonly onDidChange: vscode.Event<void>;
  /** The chosen model, if a connection or the editor serves it. */
  current(): Promise<Partner | undefined>;
  /** Lets the user choose among those that can chat, or connect one. */
  choose(): Promise<void>;
  /** The cheaper model for summaries, if one is set. */
  summariser(): Promise<Partner | undefined>;
  /** One of the editor's own, as a chat participant is handed it. */
  partnerFor(model: vscode.LanguageModelChat): Partner;
}

export function chatModels(context: vscode.ExtensionContext, log: vscode.LogOutputChannel): ChatModels {
  const changed = new vscode.EventEmitter<void>();
  log.trace(context.extension.id);
  return {
    commands: {},
    onDidChange: changed.event,
    current: () => Promise.resolve(undefined),
    choose: () => Promise.resolve(),
    summariser: () => Promise.resolve(undefined),
    partnerFor() {
      throw new Error('No model is connected.');
    },
    dispose: () => changed.dispose(),
  };
}
