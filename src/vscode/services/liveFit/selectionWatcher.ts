import * as vscode from 'vscode';
import { parentUri } from '../../../engine/model/uris';
import { watchedOf } from '../../../engine/selection/picks';
import type { Packer } from '../../../node/packer/packer';
import type { FileChange } from '../../../node/platform/fileSystem';
import type { Store } from '../state/store';
import { hasOwnEncoding } from '../workspace/encodings';
import { outsideWorkspace } from '../workspace/folders';
import { isUnsaved } from '../workspace/unsavedTexts';
import { ChangeJudge } from './changeFilter';
import type { LiveFit } from './liveFit';

/** Has the selection recounted when typing or a change on disk touches it. With no picks it watches nothing. */
export function watchSelection(packer: Packer, store: Store, live: LiveFit): vscode.Disposable {
  const watchers = new Map<string, vscode.Disposable>();
  let judge: ChangeJudge | undefined;

  function onChange(uri: vscode.Uri, kind: FileChange['kind']): void {
    if (watchers.size === 0) return;
    const change = { uri: uri.toString(), kind };
    judge ??= new ChangeJudge(store.state.selection, live.status.fit?.report.skipped ?? []);
    judge.ifRelevant(change, () => {
      packer.notify([change]);
      live.refreshSoon();
    });
  }

  function onOpenOrClose(document: vscode.TextDocument | vscode.NotebookDocument): void {
    const differsFromDisk = isUnsaved(document) || ('encoding' in document && hasOwnEncoding(document));
    if (differsFromDisk) onChange(document.uri, 'changed');
  }

  function watch(pattern: vscode.GlobPattern): vscode.Disposable {
    const watcher = vscode.workspace.createFileSystemWatcher(pattern);
    watcher.onDidCreate((uri) => onChange(uri, 'created'));
    watcher.onDidChange((uri) => onChange(uri, 'changed'));
    watcher.onDidDelete((uri) => onChange(uri, 'deleted'));
    return watcher;
  }

  function keepWatching(patterns: ReadonlyMap<string, vscode.GlobPattern>): void {
    for (const [key, watcher] of watchers) {
      if (patterns.has(key)) continue;
      watcher.dispose();
      watchers.delete(key);
    }
    for (const [key, pattern] of patterns) {
      if (!watchers.has(key)) watchers.set(key, watch(pattern));
    }
  }

  const update = (): void => keepWatching(patternsFor(watchedOf(store.state.selection)));
  update();
  return vscode.Disposable.from(
    store.onDidChange(({ selection }) => {
      if (!selection) return;
      judge = undefined;
      update();
    }),
    live.onDidChange(({ fit, counting }) => {
      if (counting) return;
      // A new judge passes over all skipped files, which is too long for each keystroke.
      if (judge?.skipped === fit?.report.skipped) judge?.forgetIgnored();
      else judge = undefined;
    }),
    vscode.workspace.onDidChangeWorkspaceFolders(update),
    vscode.workspace.onDidChangeTextDocument(({ document }) => onChange(document.uri, 'changed')),
    vscode.workspace.onDidOpenTextDocument(onOpenOrClose),
    vscode.workspace.onDidCloseTextDocument(onOpenOrClose),
    vscode.workspace.onDidChangeNotebookDocument(({ notebook }) => onChange(notebook.uri, 'changed')),
    vscode.workspace.onDidOpenNotebookDocument(onOpenOrClose),
    vscode.workspace.onDidCloseNotebookDocument(onOpenOrClose),
    new vscode.Disposable(() => keepWatching(new Map())),
  );
}

/** One pattern covers the workspace. A pick outside it needs its folder watched, and what it may hold. */
function patternsFor(picks: ReadonlySet<string>): Map<string, vscode.GlobPattern> {
  const patterns = new Map<string, vscode.GlobPattern>();
  if (picks.size > 0) patterns.set('workspace', '**/*');
  for (const pick of outsideWorkspace(picks)) {
    const uri = vscode.Uri.parse(pick);
    const parent = parentUri(pick);
    if (parent === undefined) continue;
    patterns.set(`${parent}/*`, new vscode.RelativePattern(vscode.Uri.parse(parent), '*'));
    patterns.set(`${pick}/**`, new vscode.RelativePattern(uri, '**/*'));
  }
  return patterns;
}
