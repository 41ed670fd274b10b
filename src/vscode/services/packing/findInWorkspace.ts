import * as vscode from 'vscode';
import { add, EMPTY_SELECTION } from '../../../engine/selection/selection';
import type { Packer } from '../../../node/packer/packer';
import type { FileQuery, FoundFile } from '../../../node/sources/files/findFiles';
import { workspaceUris } from '../workspace/editorUris';
import { packRequest } from './packRequests';

/** Looks among what Add Workspace would add, so nothing ignored or outside is found. */
export async function findInWorkspace(
  packer: Packer,
  query: FileQuery,
  signal?: AbortSignal,
): Promise<FoundFile[]> {
  const request = { ...packRequest({ selection: add(EMPTY_SELECTION, workspaceUris()) }), query };
  const options = { location: vscode.ProgressLocation.Window, title: 'Finding files' };
  return vscode.window.withProgress(options, () => packer.find(request, { signal }));
}
