import * as vscode from 'vscode';
import type { Format } from '../../../engine/model/options';
import type { FileReport } from '../../../engine/model/report';
import { baseName } from '../../../engine/model/uris';
import { isOriginUri } from '../../../engine/selection/origin';
import { picksOf } from '../../../engine/selection/picks';
import { setTicked } from '../../../engine/selection/selection';
import type { Comparison, Packer } from '../../../node/packer/packer';
import type { LiveFit } from '../../services/liveFit/liveFit';
import { packRequest } from '../../services/packing/packRequests';
import type { Store } from '../../services/state/store';
import { isOriginPick } from '../filesView/origins';
import { diffSides } from './diffSides';

const SCHEME = 'context-fit';

/** Not `.xml`: the text between the tags is unescaped, and an XML editor would flag it. */
export const PACK_EXTENSIONS: Record<Format, string> = { xml: 'txt', markdown: 'md' };

export function previewUri(format: Format): vscode.Uri {
  return vscode.Uri.from({ scheme: SCHEME, path: `/Fitted Context.${PACK_EXTENSIONS[format]}` });
}

/** One side of a file's diff. The path gives it the file's language. */
export function comparisonUri(file: FileReport, side: keyof Comparison): vscode.Uri {
  const path = `/${file.path}${endingOf(file.uri)}`;
  return vscode.Uri.from({ scheme: SCHEME, path, query: side, fragment: file.uri });
}

/** Where the editor can open an item: a file itself, and what is no file as a read-only text. */
export function documentUri(uri: string): vscode.Uri {
  if (!isOriginUri(uri)) return vscode.Uri.parse(uri);
  return vscode.Uri.from({
    scheme: SCHEME,
    path: `/${baseName(uri)}${endingOf(uri)}`,
    query: 'text',
    fragment: uri,
  });
}

/** The parts of a diff have their ending already. */
function endingOf(uri: string): string {
  return isOriginPick(uri) ? '.log' : '';
}

/** Serves the preview and the diffs as read-only documents that follow the selection while in sight. */
export function registerPackDocuments(packer: Packer, store: Store, live: LiveFit): vscode.Disposable {
  const changed = new vscode.EventEmitter<vscode.Uri>();
  const outdated = new WeakSet<vscode.TextDocument>();

  async function contentOf(uri: vscode.Uri): Promise<string> {
    // A document left open after Clear must not start the worker again.
    if (picksOf(store.state.selection).size === 0) return 'Nothing is selected.';
    if (uri.query === 'text') {
      const selection = setTicked(store.state.selection, [uri.fragment], true);
      const comparison = await packer.compare(packRequest({ ...store.state, selection }), uri.fragment);
      return (
        comparison?.original ?? live.status.fit?.problem?.message ?? 'This is no longer in the selection.'
      );
    }
    const request = packRequest(store.state);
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
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      onDidChange: changed.event,
      provideTextDocumentContent: contentOf,
    }),
    vscode.window.onDidChangeVisibleTextEditors(updateVisible),
    live.onDidChange(({ counting, cancelled }) => {
      if (counting || cancelled) return;
      for (const document of vscode.workspace.textDocuments) {
        if (document.uri.scheme === SCHEME) outdated.add(document);
      }
      updateVisible();
    }),
  );
}
