import { homedir } from 'node:os';
import { isAbsolute } from 'node:path';
import * as vscode from 'vscode';
import { baseName } from '../../../engine/model/uris';
import { isPack } from '../../../engine/render/layout';
import { leftOutBelow, onlyAccessRules } from '../../../engine/selection/accessScope';
import { picksOf } from '../../../engine/selection/picks';
import { add, isCovered, remove } from '../../../engine/selection/selection';
import type { PackRequest } from '../../../node/packer/packer';
import { errorMessage } from '../../../node/platform/fileSystem';
import type { Feature } from '../../feature';
import { describeLeftOut } from '../../services/addPicks';
import { PACK_EXTENSIONS } from '../../services/documentUris';
import { confirmPack, freshPack, remedyFor, requirePicks } from '../../services/packOutput';
import type { Services } from '../../services/services';
import { type Buttons, inform, warn } from '../../services/ui/notifications';
import { describePack } from '../../services/ui/wording';
import { clickedUris } from '../../services/workspace/editorUris';
import { copyInParts } from './copyInParts';
import { copyRequestedRanges } from './copyRequestedRanges';
import { followUpCommands } from './followUp';

/** The ways to get the pack out: Copy, Copy Follow-Up, Copy in Parts, Copy Requested Ranges and Save to File. */
export function copyFeature(services: Services): Feature {
  const parts = copyInParts(services);
  return {
    commands: {
      'contextFit.copy': (clicked: unknown, selected: unknown) => copy(services, clicked, selected),
      ...parts.commands,
      ...followUpCommands(services),
      'contextFit.copyRequestedRanges': (answer: unknown) => copyRequestedRanges(services, answer),
      'contextFit.saveToFile': (target: unknown) => saveToFile(services, target),
    },
    subscriptions: parts.subscriptions,
  };
}

/** Copies the files that were clicked in a menu, or else the stored selection. */
async function copy(services: Services, clicked: unknown, selected: unknown): Promise<void> {
  const { requests, store, live } = services;
  if (clicked instanceof vscode.Uri) {
    // The stored task belongs to the stored selection, so both stay out.
    const uris = clickedUris(clicked, selected);
    const selection = add(onlyAccessRules(store.state.selection), uris);
    await copyPack(services, () => requests.build({ selection }));
    const leftOut = describeLeftOut(leftOutBelow(selection, uris));
    if (leftOut !== undefined) inform(leftOut);
  } else if (requirePicks(store.state.selection)) {
    // Only a message with a button is shown in full, with the task at its end.
    await copyPack(services, () => requests.current(), { Preview: 'contextFit.preview' });
    // Packing may have found a change that no watcher reported.
    if (live.status.cancelled) live.refresh();
    else live.refreshSoon();
  }
}

/** Copies a fresh pack and says what it holds, or says why there is none. */
async function copyPack(
  services: Services,
  currentRequest: () => PackRequest,
  buttons?: Buttons,
): Promise<void> {
  const { text, report, problem, request, sent } = await freshPack(services, currentRequest);
  if (problem) return warn(`Nothing was copied. ${problem.message}`, remedyFor(problem));
  await vscode.env.clipboard.writeText(text);
  services.sent.remember(sent, 'copy');
  services.walkthrough.complete('copy');
  confirmPack(services, report, `Copied ${describePack(report, request.settings.task)}.`, buttons);
}

/** `given` is a URI, an absolute path, or a path from the first workspace folder. Otherwise a dialog asks. */
async function saveToFile(services: Services, given: unknown): Promise<void> {
  const { requests, store } = services;
  if (!requirePicks(store.state.selection)) return;
  const { text, report, problem, request, sent } = await freshPack(services, () => requests.current());
  if (problem) return warn(`Nothing was saved. ${problem.message}`, remedyFor(problem));
  const target = await targetOf(given, `fitted-context.${PACK_EXTENSIONS[request.settings.format]}`);
  if (!target) return;

  const uri = target.toString();
  try {
    await vscode.workspace.fs.writeFile(target, new TextEncoder().encode(text));
  } catch (error) {
    return warn(`Nothing was saved to ${baseName(uri)}. ${errorMessage(error)}`);
  }
  services.sent.remember(sent, 'copy');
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
