import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import type { LineRange } from '../../../engine/model/ranges';
import { afterEdit, afterRewrite, type Edit } from '../../../engine/selection/followEdits';
import { setLines } from '../../../engine/selection/selection';
import type { Store } from '../../services/state/store';

type Ranges = readonly LineRange[];

/** The version of a file's text that a pick's ranges refer to. */
interface Anchor {
  readonly text: string;
  /** The text and ranges before lines were last deleted from the ranges, which Undo or a revert may bring back. */
  readonly beforeLoss?: { readonly text: string; readonly ranges: Ranges };
}

/** Keeps each pick of lines on the same code while its file changes. */
export class RangeTracker implements vscode.Disposable {
  /** Keyed by the ranges' array, which stays the same through a rename and through Undo after Remove. */
  private readonly anchors = new WeakMap<Ranges, Anchor>();
  private readonly subscriptions: vscode.Disposable;
  private diskWatcher?: vscode.FileSystemWatcher;

  constructor(private readonly store: Store) {
    this.subscriptions = vscode.Disposable.from(
      store.onDidChange(({ selection }) => selection && this.followAll()),
      vscode.workspace.onDidOpenTextDocument((document) => this.follow(document)),
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (contentChanges.length > 0) this.follow(document, contentChanges);
      }),
      // Edits that were not saved are gone with the document.
      vscode.workspace.onDidCloseTextDocument(({ uri }) => this.followDisk(uri)),
    );
    this.followAll();
  }

  dispose(): void {
    this.subscriptions.dispose();
    this.diskWatcher?.dispose();
  }

  private followAll(): void {
    if (this.diskWatcher && !Object.values(this.store.state.selection).some(({ lines }) => lines)) {
      this.diskWatcher.dispose();
      this.diskWatcher = undefined;
    }
    for (const document of vscode.workspace.textDocuments) this.follow(document);
  }

  private follow(document: vscode.TextDocument, edits?: readonly Edit[]): void {
    const uri = document.uri.toString();
    if (!this.store.state.selection[uri]?.lines) return;
    if (!this.diskWatcher) {
      this.diskWatcher = vscode.workspace.createFileSystemWatcher('**/*', false, false, true);
      this.diskWatcher.onDidChange((changed) => this.followDisk(changed));
      this.diskWatcher.onDidCreate((created) => this.followDisk(created));
    }
    this.moveTo(uri, document.getText(), edits);
  }

  private async followDisk(place: vscode.Uri): Promise<void> {
    const uri = place.toString();
    const ranges = this.store.state.selection[uri]?.lines;
    if (!ranges || !this.anchors.has(ranges)) return;
    let text: string;
    try {
      text = new TextDecoder().decode(await vscode.workspace.fs.readFile(place));
    } catch {
      // The report shows that the file is missing, and the ranges are kept in case it comes back.
      return;
    }
    const isOpen = vscode.workspace.textDocuments.some((document) => document.uri.toString() === uri);
    // A text with NUL is probably UTF-16, whose lines are right only when the editor decodes it.
    if (!isOpen && !text.includes('\0')) this.moveTo(uri, text);
  }

  private moveTo(uri: string, text: string, edits?: readonly Edit[]): void {
    const ranges = this.store.state.selection[uri]?.lines;
    if (!ranges) return;
    const anchor = this.anchors.get(ranges) ?? { text };
    const moved = anchor.text === text ? ranges : rangesIn(text, ranges, anchor, edits);
    const isLoss =
      moved.length < ranges.length || (edits?.some(({ range }) => removesLineFrom(range, ranges)) ?? false);
    const beforeLoss = isLoss ? { text: anchor.text, ranges } : anchor.beforeLoss;
    // With no range left the pick would stand for the whole file.
    const lines = moved.length > 0 ? moved : [lineNear(ranges, text)];
    if (isDeepStrictEqual(lines, ranges)) return void this.anchors.set(ranges, { text, beforeLoss });

    const selection = setLines(this.store.state.selection, uri, lines);
    this.anchors.set(selection[uri]?.lines ?? lines, { text, beforeLoss });
    this.store.update({ selection });
  }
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
