import type * as vscode from 'vscode';
import type { Packer } from '../../node/packer/packer';
import { LiveFit } from './liveFit/liveFit';
import type { ChatModels } from './models/chatModels';
import { PackRequests } from './packing/packRequests';
import type { SentPacks } from './sentPacks';
import { Configuration } from './settings/configuration';
import { Store } from './state/store';
import { Walkthrough } from './walkthrough';

/** What features build on. extension.ts makes one of each. */
export interface Services {
  readonly context: vscode.ExtensionContext;
  readonly log: vscode.LogOutputChannel;
  readonly configuration: Configuration;
  readonly store: Store;
  readonly packer: Packer;
  readonly requests: PackRequests;
  readonly live: LiveFit;
  readonly sent: SentPacks;
  readonly models: ChatModels;
  readonly walkthrough: Walkthrough;
}
