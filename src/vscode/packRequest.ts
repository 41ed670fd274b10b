import * as vscode from 'vscode';
import type { FitSettings } from '../engine/pack/settings';
import { isCovered, pickedUris, type Selection } from '../engine/selection/selection';
import type { PackRequest } from '../node/request';
import { readSettings } from './settings/configuration';

/** The request for the editor as it is now, unsaved text included. */
export function packRequest(
  { selection, task = '' }: { readonly selection: Selection; readonly task?: string },
  fit: FitSettings = readSettings().fit,
): PackRequest {
  const picks = new Set(pickedUris(selection));
  const unsaved = vscode.workspace.textDocuments
    .filter((document) => document.isDirty || document.isUntitled)
    .filter((document) => isCovered(document.uri.toString(), picks))
    .map((document): [string, string] => [document.uri.toString(), document.getText()]);
  const folders = vscode.workspace.workspaceFolders ?? [];
  return {
    selection,
    workspace: {
      roots: folders.map(({ uri, name }) => ({ uri: uri.toString(), name })),
      trusted: vscode.workspace.isTrusted,
      unsaved: Object.fromEntries(unsaved),
    },
    settings: { ...fit, task: task.trim() || undefined },
  };
}
