import * as vscode from 'vscode';
import { plural, sum } from '../../../engine/model/numbers';
import { joinRanges, type LineRange } from '../../../engine/model/ranges';
import { baseName } from '../../../engine/model/uris';
import { addLines } from '../../../engine/selection/selection';
import type { Feature } from '../../feature';
import type { Services } from '../../services/services';
import { Store } from '../../services/state/store';
import { confirmAdded, inform } from '../../services/ui/notifications';
import { clickedUris } from '../../services/workspace/editorUris';
import { RangeTracker } from './rangeTracker';

/** Adds the lines that are selected in the editor, and keeps them on the same code through edits. */
export function lineRangesFeature({ store }: Services): Feature {
  return {
    commands: { 'contextFit.addSelection': () => addSelectedLines(store) },
    subscriptions: [new RangeTracker(store)],
  };
}

function addSelectedLines(store: Store): void {
  const editor = vscode.window.activeTextEditor;
  const selections = editor?.selections.filter(({ isEmpty }) => !isEmpty) ?? [];
  if (!editor || selections.length === 0) return inform('Select some lines in an editor first.');
  const [uri] = clickedUris(editor.document.uri, undefined);
  if (uri === undefined) {
    return inform('This text is not a file. Copy it, and choose Add Clipboard Text.');
  }
  const lines = joinRanges(selections.map(linesOf));
  store.editSelection((selection) => addLines(selection, uri, lines));
  const count = sum(lines.map(([first, last]) => last - first + 1));
  confirmAdded(`${plural(count, 'line')} of ${baseName(uri)}`);
}

/** Selecting whole lines leaves the cursor at the start of the next. */
function linesOf({ start, end }: vscode.Range): LineRange {
  return [start.line + 1, end.character === 0 ? end.line : end.line + 1];
}
