import * as vscode from 'vscode';
import type { ChatSettings } from '../../engine/chat/environment';
import { DEFAULT_CONTEXT_SHARE, LARGEST_CONTEXT_SHARE } from '../../engine/chat/shares';
import { add, EMPTY_SELECTION } from '../../engine/selection/selection';
import type { Packer } from '../../node/request';
import { packRequest } from '../packRequest';

export async function readChatSettings(packer: Packer): Promise<ChatSettings> {
  const configuration = vscode.workspace.getConfiguration('contextFit.chat');
  const instructions = configuration.get<unknown>('instructions');
  const percent = configuration.get<unknown>('contextPercent');
  const share = typeof percent === 'number' && percent > 0 ? percent / 100 : DEFAULT_CONTEXT_SHARE;
  return {
    concise: configuration.get<unknown>('concise') !== false,
    metadataFirst: configuration.get<unknown>('metadataFirst') === true,
    contextShare: Math.min(share, LARGEST_CONTEXT_SHARE),
    standing: [
      { name: 'contextFit.chat.instructions', text: typeof instructions === 'string' ? instructions : '' },
      ...(await agentsFiles(packer)),
    ],
  };
}

/** Read like any other file, so decoded and redacted. An untrusted workspace gives no instructions. */
async function agentsFiles(packer: Packer): Promise<ChatSettings['standing']> {
  const folders = vscode.workspace.isTrusted ? (vscode.workspace.workspaceFolders ?? []) : [];
  const uris = folders.map(({ uri }) => vscode.Uri.joinPath(uri, 'AGENTS.md').toString());
  const files = await packer.read(packRequest({ selection: add(EMPTY_SELECTION, uris) }));
  return files.map(({ path, text }) => ({ name: path, text }));
}
