import * as vscode from 'vscode';
import { baseName } from '../../../engine/model/uris';
import type { Commands } from '../../commands';
import { isCut } from '../../services/liveFit/fit';
import type { LiveFit } from '../../services/liveFit/liveFit';
import { requirePicks } from '../../services/packOutput';
import { readSettings } from '../../services/settings/configuration';
import type { Store } from '../../services/state/store';
import { bestKeptLine } from './diffSides';
import { comparisonUri, documentUri, previewUri } from './packDocuments';

export function previewCommands(store: Store, live: LiveFit): Commands {
  async function preview(): Promise<void> {
    if (!requirePicks(store.state.selection)) return;
    await vscode.window.showTextDocument(previewUri(readSettings().fit.format), { preview: false });
  }

  /** A cut or capped file opens as a diff against what is kept. The focus stays in the view, as in the Explorer. */
  async function openFile(given: unknown): Promise<void> {
    if (typeof given !== 'string' && !(given instanceof vscode.Uri))
      throw new Error('Open needs the URI of a row.');
    const uri = given.toString();
    const { fit } = live.status;
    const file = fit?.report.files.find((candidate) => candidate.uri === uri);
    const options: vscode.TextDocumentShowOptions = { preserveFocus: true };
    if (fit && file && (isCut(file, fit) || (file.asAsked && !file.lines))) {
      const sides = [comparisonUri(file, 'original'), comparisonUri(file, 'kept')];
      const line = bestKeptLine(file);
      if (line !== undefined) options.selection = new vscode.Range(line, 0, line, 0);
      await vscode.commands.executeCommand(
        'vscode.diff',
        ...sides,
        `${baseName(uri)} (original ↔ kept)`,
        options,
      );
    } else {
      const first = file?.lines?.[0]?.[0];
      if (first !== undefined) options.selection = new vscode.Range(first - 1, 0, first - 1, 0);
      await vscode.commands.executeCommand('vscode.open', documentUri(uri), options);
    }
  }

  return { 'contextFit.preview': preview, 'contextFit.openFile': openFile };
}
