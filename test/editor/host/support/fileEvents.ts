import assert from 'node:assert/strict';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import * as vscode from 'vscode';
import { removeFolder } from '../../../support/files';
import { eventually } from './contextFit';

/**
 * Makes an empty folder whose changes the editor reports. On Linux it never watches a folder that came too
 * soon after its parent, so the folder is made anew until a file in it is heard of.
 */
export async function createWatchedFolder(folder: vscode.Uri) {
  const probe = vscode.Uri.joinPath(folder, 'probe');
  const watcher = vscode.workspace.createFileSystemWatcher('**/probe');

  async function hear(event: vscode.Event<vscode.Uri>, change: () => void) {
    const heard = new Promise((resolve) => event((uri) => uri.path === probe.path && resolve(true)));
    change();
    assert.ok(await Promise.race([heard, setTimeout(2_000, false)]), `${folder} is not watched.`);
  }

  await eventually(async () => {
    removeFolder(folder.fsPath);
    mkdirSync(folder.fsPath, { recursive: true });
    await setTimeout(100);
    await hear(watcher.onDidCreate, () => writeFileSync(probe.fsPath, ''));
    await hear(watcher.onDidDelete, () => rmSync(probe.fsPath));
  }).finally(() => watcher.dispose());
}
