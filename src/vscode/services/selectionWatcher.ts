import * as vscode from 'vscode';
import { parentUri, uriBelow } from '../../engine/model/uris';
import { watchedOf } from '../../engine/selection/picks';
import type { FileChange } from '../../node/platform/fileSystem';
import { ChangeFilter } from './liveFit/changeFilter';
import type { FitStatus } from './liveFit/liveFit';
import type { Services } from './services';
import { Watchers, watchFiles } from './workspace/editorFileSystem';
import { repositoryAt } from './workspace/editorUris';
import { hasOwnEncoding, isUnsaved } from './workspace/openDocuments';

const WHOLE_WORKSPACE = '**/*';
const LIST_IGNORED = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];

/** Has the selection recounted when typing or a change on disk touches it. With no picks it watches nothing. */
export function watchSelection({ packer, requests, store, live }: Services): vscode.Disposable {
  const watchers = new Watchers((key) => watchFiles(patternOf(key), onChange));
  const filter = new ChangeFilter({
    selection: () => store.state.selection,
    ignoredIn,
    onRelevant(change) {
      packer.notify([change]);
      live.refreshSoon();
    },
  });

  function onChange(uri: vscode.Uri, kind: FileChange['kind']): void {
    if (watchers.size > 0) filter.offer({ uri: uri.toString(), kind });
  }

  function onOpenOrClose(document: vscode.TextDocument | vscode.NotebookDocument): void {
    const differsFromDisk = isUnsaved(document) || ('encoding' in document && hasOwnEncoding(document));
    if (differsFromDisk) onChange(document.uri, 'changed');
  }

  function onStatus({ fit, counting, cancelled, failure }: FitStatus): void {
    if (counting) filter.countStarted();
    else if (!cancelled && failure === undefined) filter.countSucceeded(fit?.report.skipped ?? []);
  }

  /** One pattern covers the workspace. A pick outside it needs its parent watched, and all that it may hold. */
  function updateWatchers(): void {
    const { selection } = store.state;
    const outside = requests.outsidePicks(selection).flatMap((pick) => {
      const parent = parentUri(pick);
      return parent === undefined ? [] : [`* ${parent}`, `**/* ${pick}`];
    });
    watchers.keepOnly(watchedOf(selection).size > 0 ? [WHOLE_WORKSPACE, ...outside] : []);
  }

  updateWatchers();
  onStatus(live.status);
  return vscode.Disposable.from(
    watchers,
    store.onDidChange(({ selection }) => {
      if (!selection) return;
      filter.selectionChanged();
      updateWatchers();
    }),
    live.onDidChange(onStatus),
    vscode.workspace.onDidChangeWorkspaceFolders(updateWatchers),
    vscode.workspace.onDidChangeTextDocument(({ document }) => onChange(document.uri, 'changed')),
    vscode.workspace.onDidOpenTextDocument(onOpenOrClose),
    vscode.workspace.onDidCloseTextDocument(onOpenOrClose),
    vscode.workspace.onDidChangeNotebookDocument(({ notebook }) => onChange(notebook.uri, 'changed')),
    vscode.workspace.onDidOpenNotebookDocument(onOpenOrClose),
    vscode.workspace.onDidCloseNotebookDocument(onOpenOrClose),
  );
}

/** A watcher's key is a glob, followed outside the workspace by a space and the URI of the glob's base. */
function patternOf(key: string): vscode.GlobPattern {
  const space = key.indexOf(' ');
  return space < 0
    ? key
    : new vscode.RelativePattern(vscode.Uri.parse(key.slice(space + 1)), key.slice(0, space));
}

/** The URIs of ignored files, and of ignored folders that hold nothing tracked. None, if git cannot answer. */
async function ignoredIn(folder: string): Promise<ReadonlySet<string>> {
  const listing = await repositoryAt(folder)
    .then((repository) => repository.run(LIST_IGNORED))
    .catch(() => '');
  const paths = listing.split('\0').filter(Boolean);
  // Git also lists a folder that is not ignored but holds only ignored files, followed by those files.
  const ignored = paths.filter((path, at) => !(path.endsWith('/') && paths[at + 1]?.startsWith(path)));
  return new Set(ignored.map((path) => uriBelow(folder, path)));
}
