import * as vscode from 'vscode';
import { plainLog } from '../../../engine/citations/plainLog';
import { grouped } from '../../../engine/model/numbers';
import { inform, warn } from './notifications';

/** A pasted text is stored with the selection, which is written at each change. */
const MOST_CHARACTERS = 1_000_000;
/** A longer text is not even cleaned of terminal codes and progress lines: too much would be left. */
const MOST_RAW_CHARACTERS = 10 * MOST_CHARACTERS;

/** The command's argument or else the clipboard, as plain text. If it is empty or too long, tells the user. */
export async function clipboardText(given: unknown): Promise<string | undefined> {
  // A view's menu passes its focused row.
  const raw =
    given === undefined || typeof given === 'object' ? await vscode.env.clipboard.readText() : given;
  if (typeof raw !== 'string')
    throw new Error('This command takes a text in place of the clipboard, or nothing.');
  const text = raw.length > MOST_RAW_CHARACTERS ? raw : plainLog(raw);
  if (text.length > MOST_CHARACTERS) {
    warn(
      `The clipboard holds ${grouped(text.length)} characters, and the limit is ${grouped(MOST_CHARACTERS)}. Save the text as a file, and add that.`,
    );
  } else if (text.trim() === '') {
    inform('There is no text on the clipboard.');
  } else {
    return text;
  }
  return undefined;
}
