import * as vscode from 'vscode';
import { plural } from '../../../engine/model/numbers';
import { PackError } from '../../../node/platform/packError';
import { nameProblem, type SetRef } from '../../../node/sources/savedSet';
import { setNamed, SetsFileError } from '../../../node/sources/sets/readSets';
import type { SavedSet } from '../../../node/sources/sets/schema';
import { isRecord } from '../../../providers/json';
import { currentSets } from '../../services/savedSets';
import { inform, showError } from '../../services/ui/notifications';
import { withoutIcons } from '../../services/ui/wording';
import { folderName, workspaceFolders } from '../../services/workspace/editorUris';

/** A set command's argument, as a keybinding gives it. The user is asked for what is absent. */
export interface SetArgument extends Partial<SetRef> {
  /** The new name. */
  readonly to?: string;
  /** Replace or delete without asking. */
  readonly confirmed?: boolean;
}

/** Takes a name or an object. A row that a menu passes counts as no argument. */
export function parseSetArgument(given: unknown): SetArgument {
  if (typeof given === 'string') return { name: checkedName(given) };
  if (given === undefined || given === null) return {};
  if (!isRecord(given)) throw new PackError("Give a set's name, or an object with its name and folder.");
  if ('kind' in given) return {};
  const { name, folder, to, confirmed } = given;
  const known = workspaceFolders().find((uri) => uri === folder || folderName(uri) === (folder ?? null));
  if (folder !== undefined && !known)
    throw new PackError(`${JSON.stringify(folder)} is no folder of this workspace.`);
  return {
    folder: known,
    name: name === undefined ? undefined : checkedName(name),
    to: to === undefined ? undefined : checkedName(to),
    confirmed: confirmed === true,
  };
}

/** The set that the argument names, or else the one that the user picks. */
export async function chooseSet({ folder, name }: SetArgument, title: string): Promise<SetRef | undefined> {
  const read = await Promise.allSettled(
    (folder === undefined ? workspaceFolders() : [folder]).map(currentSets),
  );
  const files = read.flatMap((result) => (result.status === 'fulfilled' ? result.value : []));
  const failures = read.flatMap((result): unknown[] => (result.status === 'rejected' ? [result.reason] : []));
  const items = files.flatMap((file) =>
    [...file.sets]
      .filter(([known]) => name === undefined || known === name)
      .reverse()
      .map(([known, set]) => itemFor({ folder: file.folder, name: known }, set, file.mistakes.has(known))),
  );
  if (items.length === 0) {
    if (failures.length > 0) throw failures[0];
    if (name !== undefined && files[0]) setNamed(files[0], name);
    inform('There are no saved sets. Add some files, then run Save Selection as Set.');
    return undefined;
  }
  if (name !== undefined && items.length === 1) return items[0]?.set;
  // One folder's mistake does not hide another's sets.
  failures.forEach(showPackError);
  const options = { title, placeHolder: 'Which set?', matchOnDescription: true, matchOnDetail: true };
  return (await vscode.window.showQuickPick(items, options))?.set;
}

export async function askForName(
  title: string,
  value: string,
  taken?: ReadonlySet<string>,
): Promise<string | undefined> {
  const answer = await vscode.window.showInputBox({
    title,
    value,
    prompt: 'A name for the set. Sets are kept in .vscode/context-fit.json, which you can commit.',
    validateInput: (typed) =>
      taken?.has(typed.trim()) ? 'There is a set of this name already' : nameProblem(typed.trim()),
  });
  return answer === undefined ? undefined : checkedName(answer.trim());
}

function checkedName(name: unknown): string {
  const text = typeof name === 'string' ? name : '';
  const problem = nameProblem(text);
  if (problem !== undefined) throw new PackError(`${problem}.`);
  return text;
}

function itemFor(
  ref: SetRef,
  { include, task }: SavedSet,
  hasMistake: boolean,
): vscode.QuickPickItem & { set: SetRef } {
  const size = hasMistake ? 'has a mistake' : plural(include.length, 'item');
  const description = [folderName(ref.folder), size].filter(Boolean).join(' · ');
  return {
    set: ref,
    label: withoutIcons(ref.name),
    description: withoutIcons(description),
    detail: task && withoutIcons(task.replace(/\s+/g, ' ')),
  };
}

/** Shows a refusal, and opens the sets file at a mistake in it. Any other error is rethrown. */
export function showPackError(error: unknown): void {
  if (!(error instanceof PackError)) throw error;
  if (!(error instanceof SetsFileError)) return showError(error.message);
  const at = new vscode.Position(error.line - 1, error.column - 1);
  const open = (): void =>
    void vscode.window.showTextDocument(vscode.Uri.parse(error.uri), { selection: new vscode.Range(at, at) });
  open();
  // Without a button, a notification cuts off its end, which names the mistake.
  showError(error.message, { 'Go to Mistake': open });
}
