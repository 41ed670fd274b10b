import type * as vscode from 'vscode';
import type { Packer } from '../node/packer/packer';
import type { Commands } from './commands';
import type { LiveFit } from './services/liveFit/liveFit';
import type { Store } from './services/state/store';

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
