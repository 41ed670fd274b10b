import * as vscode from 'vscode';
import type { Packer } from '../../node/request';
import type { Store } from '../state/store';

export const registerLanguageModelTools: (packer: Packer, store: Store) => vscode.Disposable = () =>
  vscode.Disposable.from();
