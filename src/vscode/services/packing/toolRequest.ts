import * as vscode from 'vscode';
import type { FitSettings } from '../../../engine/model/options';
import { reachOf } from '../../../engine/selection/accessScope';
import type { Selection } from '../../../engine/selection/selection';
import type { PackRequest } from '../../../node/packer/packer';
import type { ToolRequest } from '../../../node/tools/scope';
import { readChatChoices } from '../settings/configuration';
import { packRequest } from './packRequests';

/** The editor's part of a tool request, with the unsaved text of all that a tool may read. */
export function editorRequest(
  selection: Selection,
  overrides?: Partial<FitSettings>,
): PackRequest & Pick<ToolRequest, 'caps'> {
  const roots = (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri.toString());
  return {
    ...packRequest({ selection: reachOf(selection, roots) }, overrides),
    caps: readChatChoices().toolCaps,
  };
}
