import * as vscode from 'vscode';
import type { ChatSettings } from '../../../engine/chat/environment';
import { add, EMPTY_SELECTION } from '../../../engine/selection/selection';
import type { Packer } from '../../../node/packer/packer';
import { packRequest } from '../packing/packRequests';
import { readChatChoices } from '../settings/configuration';

export async function readChatSettings(packer: Packer): Promise<ChatSettings> {
  const { concise, metadataFirst, contextShare, instructions } = readChatChoices();
  return {
    concise,
    metadataFirst,
    contextShare,
    standing: [{ name: 'contextFit.chat.instructions', text: instructions }, ...(await agentsFiles(packer))],
  };
}

/** Read like any other file, so decoded and redacted. An untrusted workspace gives no instructions. */
async function agentsFiles(packer: Packer): Promise<ChatSettings['standing']> {
  const folders = vscode.workspace.isTrusted ? (vscode.workspace.workspaceFolders ?? []) : [];
  const uris = folders.map(({ uri }) => vscode.Uri.joinPath(uri, 'AGENTS.md').toString());
  const files = await packer.read(packRequest({ selection: add(EMPTY_SELECTION, uris) }));
  return files.map(({ path, text }) => ({ name: path, text }));
}
