import * as vscode from 'vscode';
import { picksOf, watchedOf } from '../../../engine/selection/picks';
import { isCovered } from '../../../engine/selection/selection';
import type { WorkerPacker } from '../../../node/packer/worker/workerPacker';
import type { Store } from '../state/store';
import type { LiveFit } from './liveFit';

/**
 * Ends the worker when the last pick is removed. A new worker must load every file's summary, so moving the cursor
 * in a selected file keeps an idle worker alive, or starts one ahead of the first keystroke.
 */
export function manageWorkerLifetime(worker: WorkerPacker, store: Store, live: LiveFit): vscode.Disposable {
  return vscode.Disposable.from(
    store.onDidChange(({ selection }) => {
      if (selection && picksOf(selection).size === 0) worker.release();
    }),
    vscode.window.onDidChangeTextEditorSelection(({ textEditor: { document } }) => {
      const { fit, counting, cancelled, failure } = live.status;
      if (!fit || counting || cancelled || failure !== undefined) return;
      if (!isCovered(document.uri.toString(), watchedOf(store.state.selection))) return;
      if (!worker.isRunning) live.refreshSoon({ isEdit: false });
      worker.stayAwake();
    }),
  );
}
