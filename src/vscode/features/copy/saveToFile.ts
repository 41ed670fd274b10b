import { homedir } from 'node:os';
import { isAbsolute } from 'node:path';
import * as vscode from 'vscode';
import { baseName } from '../../../engine/model/uris';
import { isPack } from '../../../engine/render/layout';
import { picksOf } from '../../../engine/selection/picks';
import { isCovered, remove } from '../../../engine/selection/selection';
import { errorMessage } from '../../../node/platform/fileSystem';
import { PACK_EXTENSIONS } from '../../services/documentUris';
import { confirmPack, freshPack, remedyFor, requirePicks } from '../../services/packOutput';
import type { Services } from '../../services/services';
import { warn } from '../../services/ui/notifications';
import { describePack } from '../../services/ui/wording';

/** `given` is a URI, an absolute path, or a path from the first workspace folder. Otherwise a dialog asks. */
export async function saveToFile(services: Services, given: unknown): Promise<void> {
  const { requests, store } = services;
  if (!requirePicks(store.state.selection)) return;
  const { text, report, problem, request } = await freshPack(services, () => requests.current());
  if (problem) return warn(`Nothing was saved. ${problem.message}`, remedyFor(problem));
  const target = await targetOf(given, `fitted-context.${PACK_EXTENSIONS[request.settings.format]}`);
  if (!target) return;

  const uri = target.toString();
  try {
    await vscode.workspace.fs.writeFile(target, new TextEncoder().encode(text));
  } catch (error) {
    return warn(`Nothing was saved to ${baseName(uri)}. ${errorMessage(error)}`);
  }
  // The saved pack must not enter the next one. A folder's walk recognises and skips a pack, but not one that is
  // picked by name or holds only a map.
  const picks = picksOf(store.state.selection);
  if (picks.has(uri) || (isCovered(uri, picks) && !isPack(text))) {
    store.editSelection((selection) => remove(selection, [uri]));
  }
  const message = `Saved to ${baseName(uri)}: ${describePack(report, request.settings.task)}.`;
  confirmPack(services, report, message, {
    Open: () => void vscode.commands.executeCommand('vscode.open', target),
  });
}

async function targetOf(given: unknown, defaultName: string): Promise<vscode.Uri | undefined> {
  if (given instanceof vscode.Uri) return given;
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri;
  if (typeof given === 'string' && isAbsolute(given)) return vscode.Uri.file(given);
  if (typeof given === 'string' && folder) return vscode.Uri.joinPath(folder, given);
  return vscode.window.showSaveDialog({
    title: 'Save Fitted Context',
    defaultUri: vscode.Uri.joinPath(folder ?? vscode.Uri.file(homedir()), defaultName),
  });
}
