import * as vscode from 'vscode';
import { parseCustomBudget } from '../settings/customBudget';
import { warn } from './notifications';

interface Question extends Pick<vscode.InputBoxOptions, 'title' | 'prompt' | 'value'> {
  /** An empty answer is valid, and gives `tokens: undefined`. */
  readonly optional?: boolean;
}

const RULE = 'a whole number of tokens above 0, such as 2000 or 2k';

/** Asks unless `given`, a command's argument, is a number or a text. Undefined when there is no valid answer. */
export async function askForTokens(
  given: unknown,
  { optional, ...box }: Question,
): Promise<{ readonly tokens?: number } | undefined> {
  function parse(text: string): { readonly tokens?: number } | undefined {
    if (text.trim() === '') return optional ? {} : undefined;
    const parsed = parseCustomBudget(text);
    return parsed && 'tokens' in parsed ? parsed : undefined;
  }

  const text =
    typeof given === 'string' || typeof given === 'number'
      ? String(given)
      : await vscode.window.showInputBox({
          ...box,
          validateInput: (typed) => (parse(typed) ? undefined : `Type ${RULE}.`),
        });
  if (text === undefined) return undefined;
  const answer = parse(text);
  if (!answer) warn(`${JSON.stringify(text)} is not ${RULE}.`);
  return answer;
}
