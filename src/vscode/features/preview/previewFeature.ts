import * as vscode from 'vscode';
import { baseName } from '../../../engine/model/uris';
import { picksOf } from '../../../engine/selection/picks';
import { choiceFor, setTicked } from '../../../engine/selection/selection';
import type { Feature } from '../../feature';
import { setContextKey } from '../../services/contextKeys';
import { comparisonUri, openItem, PACK_SCHEME, previewUri } from '../../services/documentUris';
import { isCut } from '../../services/liveFit/fit';
import { requirePicks } from '../../services/packOutput';
import type { Services } from '../../services/services';
import { keepOutOfProblems } from '../../services/workspace/uncheckedDocuments';
import { showCutFiles } from './cutFiles';
import { bestKeptLine, diffSides } from './diffSides';

/** Shows the pack, and what is kept of each file. */
export function previewFeature(services: Services): Feature {
  const { configuration, store, live } = services;

  async function preview(): Promise<void> {
    if (!requirePicks(store.state.selection)) return;
    await vscode.window.showTextDocument(previewUri(configuration.read().fit.format), { preview: false });
  }

  /** A cut or capped file opens as a diff against what is kept. */
  async function openFile(given: unknown): Promise<void> {
    if (typeof given !== 'string' && !(given instanceof vscode.Uri))
      throw new Error('Open needs the URI of a row.');
    const uri = given.toString();
    const { fit } = live.status;
    const file = fit?.report.files.find((candidate) => candidate.uri === uri);
    const showsDiff = fit && file && (isCut(file, fit) || (file.asAsked && !file.lines));
    if (!showsDiff) return openItem(uri, file?.lines?.[0]?.[0]);
    const sides = [comparisonUri(file, 'original'), comparisonUri(file, 'kept')];
    const line = bestKeptLine(file);
    const selection = line === undefined ? undefined : new vscode.Range(line, 0, line, 0);
    const title = `${baseName(uri)} (original ↔ kept)`;
    await vscode.commands.executeCommand('vscode.diff', ...sides, title, { selection, preserveFocus: true });
  }

  return {
    commands: {
      'contextFit.preview': preview,
      'contextFit.openFile': openFile,
      'contextFit.showCutFiles': () => showCutFiles(live),
    },
    subscriptions: [
      registerPackDocuments(services),
      keepOutOfProblems(PACK_SCHEME),
      trackPinnedDiffs(services),
    ],
  };
}

/** Tells the title of a cut's diff whether to offer Pin or Unpin. */
function trackPinnedDiffs({ store }: Services): vscode.Disposable {
  let last = '';
  function update(): void {
    const uris = vscode.workspace.textDocuments
      .filter(({ uri }) => uri.scheme === PACK_SCHEME && uri.query === 'kept')
      .filter(({ uri }) => choiceFor(store.state.selection, uri.fragment, 'pinned'))
      .map(({ uri }) => uri.toString());
    if (uris.join(' ') === last) return;
    last = uris.join(' ');
    setContextKey('pinnedDiffs', uris);
  }
  return vscode.Disposable.from(store.onDidChange(update), vscode.workspace.onDidOpenTextDocument(update));
}

/** Serves the preview and the diffs as read-only documents, which are updated while they are visible. */
function registerPackDocuments({ packer, requests, store, live }: Services): vscode.Disposable {
  const changed = new vscode.EventEmitter<vscode.Uri>();
  const outdated = new WeakSet<vscode.TextDocument>();

  async function contentOf(uri: vscode.Uri): Promise<string> {
    // A document left open after Clear must not start the worker again.
    if (picksOf(store.state.selection).size === 0) return 'Nothing is selected.';
    if (uri.query === 'text') {
      const selection = setTicked(store.state.selection, [uri.fragment], true);
      const comparison = await packer.compare(requests.build({ ...store.state, selection }), uri.fragment);
      return (
        comparison?.original ?? live.status.fit?.problem?.message ?? 'This is no longer in the selection.'
      );
    }
    const request = requests.current();
    if (uri.query === 'original' || uri.query === 'kept') {
      const comparison = await packer.compare(request, uri.fragment);
      return comparison ? diffSides(comparison)[uri.query] : 'This file is not in the pack.';
    }
    const { text, problem } = await packer.pack(request);
    return problem?.message ?? text;
  }

  function updateVisible(): void {
    for (const { document } of vscode.window.visibleTextEditors) {
      if (outdated.delete(document)) changed.fire(document.uri);
    }
  }

  return vscode.Disposable.from(
    changed,
    vscode.workspace.registerTextDocumentContentProvider(PACK_SCHEME, {
      onDidChange: changed.event,
      provideTextDocumentContent: contentOf,
    }),
    vscode.window.onDidChangeVisibleTextEditors(updateVisible),
    live.onDidChange(({ counting, cancelled }) => {
      if (counting || cancelled) return;
      for (const document of vscode.workspace.textDocuments) {
        if (document.uri.scheme === PACK_SCHEME) outdated.add(document);
      }
      updateVisible();
    }),
  );
}
