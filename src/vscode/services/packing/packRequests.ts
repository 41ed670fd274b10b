import * as vscode from 'vscode';
import type { FitSettings } from '../../../engine/model/options';
import { watchedOf } from '../../../engine/selection/picks';
import type { PackRequest } from '../../../node/packer/packer';
import { readSettings } from '../settings/configuration';
import type { State } from '../state/storedState';
import { chosenEncodings } from '../workspace/encodings';
import { problemTexts } from '../workspace/problems';
import { unsavedTexts } from '../workspace/unsavedTexts';
import { promptsFor } from './chosenPrompts';

/** The request for the editor as it is now, unsaved text included. */
export function packRequest(
  { selection, task = '', mapOnly, prompts = [] }: Pick<State, 'selection'> & Partial<State>,
  overrides?: Partial<FitSettings>,
): PackRequest {
  const { fit, skipRules } = readSettings();
  const picks = watchedOf(selection);
  const folders = vscode.workspace.workspaceFolders ?? [];
  return {
    selection,
    workspace: {
      roots: folders.map(({ uri, name }) => ({ uri: uri.toString(), name })),
      trusted: vscode.workspace.isTrusted,
      unsaved: { ...unsavedTexts(picks), ...problemTexts(selection) },
      encodings: chosenEncodings(picks),
    },
    skipRules,
    prompts: promptsFor(prompts),
    settings: { ...fit, ...overrides, mapOnly, task: task.trim() || undefined },
  };
}
