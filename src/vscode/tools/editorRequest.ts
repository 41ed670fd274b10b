import * as vscode from 'vscode';
import type { FitSettings } from '../../engine/pack/settings';
import type { Selection } from '../../engine/selection/selection';
import { DEFAULT_CAPS, LEAST_CAPS, type Caps } from '../../engine/tools/page';
import { reachOf } from '../../engine/tools/reach';
import type { PackRequest, ToolRequest } from '../../node/request';
import { packRequest } from '../packRequest';

/** The editor's part of a tool request, with the unsaved text of all that a tool may read. */
export function editorRequest(
  selection: Selection,
  overrides?: Partial<FitSettings>,
): PackRequest & Pick<ToolRequest, 'caps'> {
  const roots = (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri.toString());
  return {
    ...packRequest({ selection: reachOf(selection, roots) }, overrides),
    caps: { maxLines: cap('maxLines'), maxCharacters: cap('maxCharacters') },
  };
}

function cap(name: keyof Caps): number {
  const value = vscode.workspace.getConfiguration('contextFit.tools').get<unknown>(name);
  return typeof value === 'number' ? Math.max(Math.floor(value), LEAST_CAPS[name]) : DEFAULT_CAPS[name];
}
