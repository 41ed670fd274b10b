import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import * as vscode from 'vscode';
import { eventually } from '../../../support/eventually';
import { removeFolder } from '../../../support/files';

/**
 * Waits until the editor has reported all changes made so far in a workspace folder. It reports them in order, so
 * this writes a marker file into `folder` until that is reported. The marker must lie outside the selection.
 */
export async function flushFileEvents(folder = vscode.workspace.workspaceFolders![0].uri) {
  const marker = watchMarker(folder);
  try {
    // Written anew each time, as a watcher that is still starting loses events.
    await eventually(() => {
      if (!marker.isReported) marker.write();
      assert.ok(marker.isReported, `The editor reports no change in ${folder}.`);
    });
  } finally {
    marker.dispose();
  }
}

/**
 * Makes an empty folder whose changes the editor reports. On Linux it never watches a folder that came too
 * soon after its parent, so the folder is made anew until a file in it is reported.
 */
export async function createWatchedFolder(folder: vscode.Uri) {
  await eventually(async () => {
    removeFolder(folder.fsPath);
    mkdirSync(folder.fsPath, { recursive: true });
    await flushFileEvents();
    const marker = watchMarker(folder);
    marker.write();
    await flushFileEvents().finally(marker.dispose);
    assert.ok(marker.isReported, `${folder} is not watched.`);
  });
  await flushFileEvents();
}

function watchMarker(folder: vscode.Uri) {
  const name = `marker-${randomUUID()}`;
  const { fsPath } = vscode.Uri.joinPath(folder, name);
  const watcher = vscode.workspace.createFileSystemWatcher(`**/${name}`);
  const marker = {
    isReported: false,
    write: () => writeFileSync(fsPath, ''),
    dispose() {
      watcher.dispose();
      rmSync(fsPath, { force: true });
    },
  };
  for (const event of [watcher.onDidCreate, watcher.onDidChange]) event(() => (marker.isReported = true));
  return marker;
}
