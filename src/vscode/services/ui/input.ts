// How commands get input from the user: quick picks, input boxes and the clipboard.
import * as vscode from 'vscode';
import { plainLog } from '../../../engine/citations/plainLog';
import { grouped } from '../../../engine/model/numbers';
import { parseCustomBudget } from '../settings/parseSettings';
import { inform, warn } from './notifications';

interface PickOptions<T> {
  readonly title: string;
  readonly placeholder: string;
  readonly active?: T;
  /** The items that a search means, best first, for when the editor's literal match would miss some. */
  readonly alsoFound?: (search: string) => readonly T[];
}

/** Like `showQuickPick`, but it checks the current choice and opens on it, so that Enter changes nothing. */
export async function pickOne<T extends vscode.QuickPickItem>(
  items: readonly T[],
  { title, placeholder, active, alsoFound }: PickOptions<T>,
): Promise<T | undefined> {
  const pick = vscode.window.createQuickPick<vscode.QuickPickItem & { item: T }>();
  Object.assign(pick, { title, placeholder, matchOnDescription: true });
  const rowOf = (item: T): (typeof pick.items)[number] => ({
    iconPath: checkIcon(item === active),
    ...item,
    item,
  });
  const rows = items.map(rowOf);
  pick.items = rows;
  let isWidened = false;
  pick.onDidChangeValue((search) => {
    const found = alsoFound?.(search) ?? [];
    const isMissed = ({ label, description = '' }: T): boolean =>
      !`${label}\n${description}`.toLowerCase().includes(search.trim().toLowerCase());
    const wasWidened = isWidened;
    isWidened = found.some(isMissed);
    // The editor drops a choice that is made while the list is replaced, so that is done only when needed.
    if (isWidened) {
      const rest = rows.filter(
        ({ item, kind }) => !found.includes(item) && kind !== vscode.QuickPickItemKind.Separator,
      );
      pick.items = [...found.map((item) => ({ ...rowOf(item), alwaysShow: true })), ...rest];
    } else if (wasWidened) pick.items = rows;
  });
  if (active) pick.activeItems = pick.items.filter(({ item }) => item === active);
  return showUntilClosed(pick, () => pick.selectedItems[0]?.item);
}

/** Shows a quick pick and disposes of it. Gives `answer()` if the user accepts, and undefined otherwise. */
export function showUntilClosed<T extends vscode.QuickPickItem, A>(
  pick: vscode.QuickPick<T>,
  answer: () => A,
): Promise<A | undefined> {
  return new Promise((resolve) => {
    pick.onDidAccept(() => {
      resolve(answer());
      pick.hide();
    });
    pick.onDidHide(() => {
      resolve(undefined);
      pick.dispose();
    });
    pick.show();
  });
}

/** A check mark for the current choice, and a blank that aligns the other items with it. */
export function checkIcon(isCurrent: boolean): vscode.ThemeIcon {
  return new vscode.ThemeIcon(isCurrent ? 'check' : 'blank');
}

export function separator(label: string): vscode.QuickPickItem {
  return { label, kind: vscode.QuickPickItemKind.Separator };
}

interface TokensBox extends Pick<vscode.InputBoxOptions, 'title' | 'prompt' | 'value'> {
  /** Makes an empty answer valid, as `{}`. */
  readonly optional?: boolean;
}

const TOKENS_RULE = 'a whole number of tokens above 0, such as 2000 or 2k';

/** Takes the number from `given`, a command's argument, or else asks for it. Undefined without a valid answer. */
export async function askForTokens(
  given: unknown,
  { optional, ...box }: TokensBox,
): Promise<{ readonly tokens?: number } | undefined> {
  function parse(text: string): { readonly tokens?: number } | undefined {
    if (text.trim() === '') return optional ? {} : undefined;
    const tokens = parseTokens(text);
    return tokens === undefined ? undefined : { tokens };
  }

  const text =
    typeof given === 'string' || typeof given === 'number'
      ? String(given)
      : await vscode.window.showInputBox({
          ...box,
          validateInput: (typed) => (parse(typed) ? undefined : `Type ${TOKENS_RULE}.`),
        });
  if (text === undefined) return undefined;
  const answer = parse(text);
  if (!answer) warn(`${JSON.stringify(text)} is not ${TOKENS_RULE}.`);
  return answer;
}

/** Reads "32000", "32,000" or "32k". */
export function parseTokens(text: string): number | undefined {
  const size = parseCustomBudget(text);
  return size && 'tokens' in size ? size.tokens : undefined;
}

/** For `validateInput`: what is wrong with a typed API key, if anything. */
export function apiKeyProblem(text: string): string | undefined {
  return /^[!-~]*$/.test(text.trim()) ? undefined : 'A key has only ASCII characters, and no spaces.';
}

export async function askForTask(task: string): Promise<string | undefined> {
  const oneLine = task.replace(/\s*\n\s*/g, ' ');
  const answer = await vscode.window.showInputBox({
    title: 'Set Task',
    prompt: 'Your question or objective. What it needs is kept first, and it opens and closes the pack.',
    value: oneLine,
  });
  // The box holds one line, so an untouched answer must not flatten a task of several.
  return answer === oneLine ? task : answer;
}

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
