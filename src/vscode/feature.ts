import type * as vscode from 'vscode';
import type { Packer } from '../node/packer/packer';
import type { Commands } from './commands/register';
import type { LiveFit } from './liveFit';
import type { Store } from './state/store';

/** What every part of the extension may build on. */
export interface Core {
  readonly packer: Packer;
  readonly store: Store;
  readonly live: LiveFit;
  readonly log: vscode.LogOutputChannel;
}

/** Commands, with whatever listens on their behalf. */
export interface Feature {
  readonly commands: Commands;
  readonly dispose: () => void;
}
