import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import { plural, sum } from '../../../engine/model/numbers';
import { joinRanges, type LineRange } from '../../../engine/model/ranges';
import { baseName, isWithin } from '../../../engine/model/uris';
import { isLeftOut } from '../../../engine/selection/accessScope';
import { afterEdit, afterRewrite, type Edit } from '../../../engine/selection/followEdits';
import { picksOf } from '../../../engine/selection/picks';
import { addLines, isCovered, setLines } from '../../../engine/selection/selection';
import type { Feature } from '../../feature';
import type { Services } from '../../services/services';
import { Store } from '../../services/state/store';
import { confirmAdded, inform } from '../../services/ui/notifications';
import { Watchers, watchFiles } from '../../services/workspace/editorFileSystem';
import { clickedUris } from '../../services/workspace/editorUris';

/** Adds the lines that are selected in the editor, and keeps them on the same code through edits. */
export function lineRangesFeature(services: Services): Feature {
  return {
    commands: { 'contextFit.addSelection': () => addSelectedLines(services) },
    subscriptions: [trackRanges(services.store)],
  };
}

function addSelectedLines(services: Services): void {
  const editor = vscode.window.activeTextEditor;
  const selections = editor?.selections.filter(({ isEmpty }) => !isEmpty) ?? [];
  if (!editor || selections.length === 0) return inform('Select some lines in an editor first.');
  const [uri] = clickedUris(editor.document.uri, undefined);
  if (uri === undefined) {
    return inform('This text is not a file. Copy it, and choose Add Clipboard Text.');
  }
  const lines = joinRanges(selections.map(linesOf));
  const count = sum(lines.map(([first, last]) => last - first + 1));
  const add = (): void => {
    services.store.editSelection((selection) => addLines(selection, uri, lines));
    confirmAdded(`${plural(count, 'line')} of ${baseName(uri)}`);
  };
  if (!isSelectedWhole(services, uri)) return add();
  inform(`All of ${baseName(uri)} is selected already.`, { 'Keep Only These Lines': add });
}

/** A folder does not select a file that it skips, and only the report knows the files of a saved set. */
function isSelectedWhole({ store, live }: Services, uri: string): boolean {
  const { selection } = store.state;
  if (selection[uri]?.lines || isLeftOut(selection, uri)) return false;
  if (selection[uri]?.picked) return true;
  const { files = [], skipped = [] } = live.status.fit?.report ?? {};
  if (isCovered(uri, picksOf(selection))) return !skipped.some((row) => isWithin(uri, row.uri));
  return files.some((file) => file.uri === uri && !file.lines && file.sets?.some((set) => selection[set]));
}

/** Selecting whole lines leaves the cursor at the start of the next. */
function linesOf({ start, end }: vscode.Range): LineRange {
  return [start.line + 1, end.character === 0 ? end.line : end.line + 1];
}

type Ranges = readonly LineRange[];

/** The version of a file's text that a pick's ranges refer to. */
interface Anchor {
  readonly text: string;
  /** The text and ranges before lines were last deleted from the ranges, which Undo or a revert may bring back. */
  readonly beforeLoss?: { readonly text: string; readonly ranges: Ranges };
}

/** Keeps each pick of lines on the same code while its file changes. */
function trackRanges(store: Store): vscode.Disposable {
  /** Keyed by the ranges' array, which stays the same through a rename and through Undo after Remove. */
  const anchors = new WeakMap<Ranges, Anchor>();
  const watchers = new Watchers((glob) => watchFiles(glob, (uri) => void followDisk(uri)));

  function followAll(): void {
    if (watchers.size > 0 && !Object.values(store.state.selection).some(({ lines }) => lines))
      watchers.keepOnly([]);
    for (const document of vscode.workspace.textDocuments) follow(document);
  }

  function follow(document: vscode.TextDocument, edits?: readonly Edit[]): void {
    const uri = document.uri.toString();
    if (!store.state.selection[uri]?.lines) return;
    watchers.keepOnly(['**/*']);
    moveTo(uri, document.getText(), edits);
  }

  async function followDisk(place: vscode.Uri): Promise<void> {
    const uri = place.toString();
    const ranges = store.state.selection[uri]?.lines;
    if (!ranges || !anchors.has(ranges)) return;
    let text: string;
    try {
      text = new TextDecoder().decode(await vscode.workspace.fs.readFile(place));
    } catch {
      // The report shows that the file is missing, and the ranges are kept in case it comes back.
      return;
    }
    const isOpen = vscode.workspace.textDocuments.some((document) => document.uri.toString() === uri);
    // A text with NUL is probably UTF-16, whose lines are right only when the editor decodes it.
    if (!isOpen && !text.includes('\0')) moveTo(uri, text);
  }

  function moveTo(uri: string, text: string, edits?: readonly Edit[]): void {
    const ranges = store.state.selection[uri]?.lines;
    if (!ranges) return;
    const anchor = anchors.get(ranges) ?? { text };
    const moved = anchor.text === text ? ranges : rangesIn(text, ranges, anchor, edits);
    const isLoss =
      moved.length < ranges.length || (edits?.some(({ range }) => removesLineFrom(range, ranges)) ?? false);
    const beforeLoss = isLoss ? { text: anchor.text, ranges } : anchor.beforeLoss;
    // With no range left the pick would stand for the whole file.
    const lines = moved.length > 0 ? moved : [lineNear(ranges, text)];
    if (isDeepStrictEqual(lines, ranges)) return void anchors.set(ranges, { text, beforeLoss });

    const selection = setLines(store.state.selection, uri, lines);
    anchors.set(selection[uri]?.lines ?? lines, { text, beforeLoss });
    store.update({ selection });
  }

  const listeners = vscode.Disposable.from(
    watchers,
    store.onDidChange(({ selection }) => selection && followAll()),
    vscode.workspace.onDidOpenTextDocument((document) => follow(document)),
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (contentChanges.length > 0) follow(document, contentChanges);
    }),
    // Edits that were not saved are gone with the document.
    vscode.workspace.onDidCloseTextDocument(({ uri }) => followDisk(uri)),
  );
  followAll();
  return listeners;
}

function rangesIn(text: string, ranges: Ranges, anchor: Anchor, edits?: readonly Edit[]): Ranges {
  if (anchor.beforeLoss?.text === text) return anchor.beforeLoss.ranges;
  // A reload or a formatter replaces many lines with mostly the same ones, so the texts are compared instead.
  const isRewrite = ({ range, text }: Edit): boolean => text !== '' && range.end.line - range.start.line > 1;
  return !edits || edits.some(isRewrite)
    ? afterRewrite(ranges, anchor.text, text)
    : edits.reduce(afterEdit, ranges);
}

/** Whether an edit of this range removes a line break from `ranges`. */
function removesLineFrom({ start, end }: Edit['range'], ranges: Ranges): boolean {
  return start.line < end.line && ranges.some(([first, last]) => first <= end.line + 1 && start.line < last);
}

function lineNear(ranges: Ranges, text: string): LineRange {
  const line = Math.min(ranges[0]?.[0] ?? 1, text.trimEnd().split('\n').length);
  return [line, line];
}
