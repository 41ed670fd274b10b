import * as vscode from 'vscode';
import type { Packer } from '../../node/request';
import type { ChatModels } from '../connections/chatModels';
import type { Store } from '../state/store';

export const registerParticipant: (
  packer: Packer,
  store: Store,
  models: ChatModels,
) => vscode.Disposable = () => vscode.Disposable.from();
