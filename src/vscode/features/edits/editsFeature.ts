import * as vscode from 'vscode';
import { describeRefusal, repairRequest } from '../../../engine/edits/repairRequest';
import { ALREADY_APPLIED, describeExamples, noEditsFound } from '../../../engine/edits/wording';
import { plural } from '../../../engine/model/numbers';
import { rename } from '../../../engine/selection/selection';
import { withApplied } from '../../../engine/sent/record';
import type { EditPlan, PlannedChange } from '../../../node/edits/planEdits';
import { writeAll } from '../../../node/edits/writeAll';
import { errorMessage } from '../../../node/platform/fileSystem';
import type { Feature } from '../../feature';
import type { Services } from '../../services/services';
import { type Buttons, inform, warn, withWindowProgress } from '../../services/ui/notifications';
import { listed } from '../../services/ui/wording';
import { closeTabsOf, EDITOR_WRITER } from './editorWriter';
import { EditsUndo } from './editsUndo';
import { Review } from './review';

const MAX_REASONS = 3;

/** Brings a model's edits back into the files, after a review. */
export function editsFeature(services: Services): Feature {
  const { packer, requests, store, sent } = services;
  const review = new Review();
  const undo = new EditsUndo(services);

  /** `given` is the answer. A view's menu passes its focused row. */
  async function applyEdits(given: unknown): Promise<void> {
    const answer = typeof given === 'string' ? given : await vscode.env.clipboard.readText();
    if (answer.trim() === '')
      return inform("There is no text on the clipboard. Copy the model's whole answer first.");
    if (!vscode.workspace.workspaceFolders?.length)
      return warn('Open a folder first: edits are written only inside the workspace.');
    const plan = await withWindowProgress('Matching edits', () =>
      packer.planEdits({ ...requests.forTools(store.state.selection), answer, sent: sent.record }),
    );
    const { changes, refused, unchanged, examples } = plan;
    if (changes.length + refused.length === 0)
      return inform(
        unchanged.length > 0
          ? `${ALREADY_APPLIED} ${describeExamples(examples)}`.trimEnd()
          : noEditsFound(examples),
      );
    const accepted = (changes.length > 0 && (await review.ask(plan))) || [];
    if (accepted.length > 0) return write(plan, accepted);
    if (refused.length > 0) report(plan, [], 'Nothing was changed.');
  }

  async function write(plan: EditPlan, accepted: readonly PlannedChange[]): Promise<void> {
    let journal;
    try {
      journal = undo.remember(
        await writeAll(
          accepted.flatMap(({ writes }) => writes),
          EDITOR_WRITER,
        ),
      );
    } catch (error) {
      return warn(`The edits were not applied. ${errorMessage(error)}`);
    }
    sent.update((record) =>
      withApplied(
        record,
        accepted.map(({ applied }) => applied),
      ),
    );
    for (const { uri, movedTo } of accepted)
      if (movedTo) store.editSelection((selection) => rename(selection, uri, movedTo.uri));
    const paths = accepted.map(({ path }) => path);
    report(plan, paths, `Changed ${plural(paths.length, 'file')}: ${listed(accepted.map(describeChange))}.`, {
      Undo: () => void undo.undo(journal),
    });
    await closeTabsOf(
      accepted.filter(({ kind }) => kind === 'delete' || kind === 'move').map(({ uri }) => uri),
    );
    await reveal(accepted);
  }

  return {
    commands: { 'contextFit.applyEdits': applyEdits, 'contextFit.undoEdits': () => undo.undo() },
    subscriptions: [review, undo],
  };
}

function describeChange({ kind, path, movedTo }: PlannedChange): string {
  return path + { change: '', create: ' (new)', delete: ' (deleted)', move: ` (now ${movedTo?.path})` }[kind];
}

function report(
  { refused, unchanged, examples }: EditPlan,
  made: readonly string[],
  outcome: string,
  buttons: Buttons = {},
): void {
  const reasons = refused.slice(0, MAX_REASONS).map((edit) => {
    const near =
      edit.near.length > 0 ? ` Nearest: line ${edit.near.map(({ line }) => line).join(', ')}.` : '';
    return `Refused: ${describeRefusal(edit)}${near}`;
  });
  const more =
    refused.length > MAX_REASONS ? `${plural(refused.length - MAX_REASONS, 'more file')} refused.` : '';
  const done = unchanged.length > 0 ? `Already as in the answer: ${listed(unchanged)}.` : '';
  const message = [outcome, done, ...reasons, more, describeExamples(examples)].filter(Boolean).join(' ');
  if (refused.length === 0) return inform(message, buttons);
  const copy = async (): Promise<void> => {
    await vscode.env.clipboard.writeText(repairRequest(refused, made));
    inform('Copied a repair request. Paste it to the model, and apply its answer.');
  };
  warn(message, { 'Copy Repair Request': () => void copy(), ...buttons });
}

/** Leaves the user in a changed file, where the Undo key takes the answer back. */
async function reveal(changes: readonly PlannedChange[]): Promise<void> {
  const uris = changes.filter(({ kind }) => kind !== 'delete').map(({ uri, movedTo }) => movedTo?.uri ?? uri);
  const visible = vscode.window.visibleTextEditors.find(({ document }) =>
    uris.includes(document.uri.toString()),
  );
  if (visible) await vscode.window.showTextDocument(visible.document, visible.viewColumn);
  else if (uris[0] !== undefined)
    await vscode.commands.executeCommand('vscode.open', vscode.Uri.parse(uris[0]));
}
