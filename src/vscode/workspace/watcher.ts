import * as vscode from 'vscode';
import { IGNORE_FILE } from '../../engine/input/skipRules';
import type { SkippedFile } from '../../engine/pack/report';
import type { Selection } from '../../engine/selection/selection';
import { parentUri } from '../../engine/selection/uris';
import type { FileChange, Packer } from '../../node/request';
import { ignoredTest, splitGitPicks } from '../git/ignoredWrites';
import type { LiveFit } from '../liveFit';
import { watchedOf } from '../state/picks';
import type { Store } from '../state/store';
import { hasOwnEncoding } from './encodings';
import { outsideWorkspace } from './outside';
import { relevanceTest } from './relevance';
import { isUnsaved } from './unsaved';

type Judge = (change: FileChange, ifRelevant: () => void) => void;

/** Has the selection recounted when typing or a change on disk touches it. With no picks it watches nothing. */
export function watchSelection(packer: Packer, store: Store, live: LiveFit): vscode.Disposable {
  const watchers = new Map<string, vscode.Disposable>();
  let judge: Judge | undefined;

  function onChange(uri: vscode.Uri, kind: FileChange['kind']): void {
    if (watchers.size === 0) return;
    const change = { uri: uri.toString(), kind };
    judge ??= judgeFor(store.state.selection, live.status.fit?.report.skipped ?? []);
    judge(change, () => {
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
    live.onDidChange(({ counting }) => {
      if (!counting) judge = undefined;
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

function judgeFor(selection: Selection, skipped: readonly SkippedFile[]): Judge {
  const isRelevant = relevanceTest(selection, skipped);
  const { folders, others } = splitGitPicks(selection);
  const isRelevantWithoutGit = folders.length > 0 ? relevanceTest(others, skipped) : isRelevant;
  const isIgnored = ignoredTest(folders);
  return (change, ifRelevant) => {
    if (!isRelevant(change)) return;
    if (isRelevantWithoutGit(change)) return ifRelevant();
    // An ignore file applies even when it is ignored itself, unless its folder is.
    void isIgnored(change.uri.replace(IGNORE_FILE, '')).then((ignored) => ignored || ifRelevant());
  };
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
