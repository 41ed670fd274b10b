import * as vscode from 'vscode';
import { parseCustomBudget } from '../settings/customBudget';
import { warn } from './notifications';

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
