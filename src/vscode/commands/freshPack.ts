import * as vscode from 'vscode';
import { pickedUris, type Selection } from '../../engine/selection/selection';
import type { Packed, Packer, PackRequest } from '../../node/request';
import { type Buttons, inform, warn } from '../notifications';
import { readSettings } from '../settings/configuration';

/** Packs the files as they are now, for text that leaves the editor. */
export async function freshPack(packer: Packer, request: PackRequest): Promise<Packed> {
  const location = vscode.ProgressLocation.Window;
  return vscode.window.withProgress({ location, title: 'Fitting context' }, () => packer.pack(request));
}

/** With nothing selected, says so and offers a start. */
export function requirePicks(selection: Selection): boolean {
  if (pickedUris(selection).length > 0) return true;
  inform('Nothing is selected. Right-click files in the Explorer and choose Add to Context Fit.', {
    'Add Workspace': 'contextFit.addWorkspace',
    'Add Open Editors': 'contextFit.addOpenEditors',
  });
  return false;
}

/** Confirms a pack. A bad setting makes it a warning, since a default stood in for what the user meant. */
export function confirmPack(message: string, buttons?: Buttons): void {
  const { problems } = readSettings();
  if (problems.length === 0) inform(message, buttons);
  else warn([message, ...problems].join(' '), buttons);
}
