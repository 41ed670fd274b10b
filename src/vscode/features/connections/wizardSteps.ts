import * as vscode from 'vscode';
import { compact, grouped } from '../../../engine/model/numbers';
import type { DiscoveredModel } from '../../../providers/connection';
import { ADDRESS_RULE, addressOf } from '../../services/settings/parseConnections';
import { apiKeyProblem, parseTokens } from '../../services/ui/inputBoxes';
import { withoutIcons, withoutLinks } from '../../services/ui/wording';

/** The steps of Connect a Model stay open, since people leave the editor to fetch a key or start a server. */
const STEP = { title: 'Connect a Model', ignoreFocusOut: true };
const SMALLEST_WINDOW = 512;

export async function pickInWizard<T extends vscode.QuickPickItem>(
  items: readonly T[],
  placeHolder: string,
): Promise<T | undefined> {
  return vscode.window.showQuickPick(items, { ...STEP, placeHolder, matchOnDescription: true });
}

export async function askAddress(value: string): Promise<string | undefined> {
  const answer = await vscode.window.showInputBox({
    ...STEP,
    value,
    placeHolder: 'https://example.com/v1',
    prompt: "The server's address. Your messages and the selected files will be sent there.",
    validateInput: (text) => (addressOf(text) === undefined ? `This must be ${ADDRESS_RULE}.` : undefined),
  });
  return answer === undefined ? undefined : addressOf(answer);
}

/** An empty answer means to keep the stored key, or to go without one. */
export async function askKey(
  url: string,
  need: 'required' | 'optional' | 'stored',
  keyError = '',
): Promise<string | undefined> {
  const { host, hostname, protocol } = new URL(url);
  const isExposed = protocol === 'http:' && !/^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
  const sentences = [
    keyError,
    `The API key is kept in the editor's secret storage, and sent only to ${host}${isExposed ? ', unencrypted' : ''}.`,
    {
      required: '',
      optional: 'Leave this empty if none is needed.',
      stored: 'Leave this empty to keep the stored key.',
    }[need],
  ];
  const answer = await vscode.window.showInputBox({
    ...STEP,
    password: true,
    placeHolder: 'API key',
    prompt: withoutLinks(sentences.filter(Boolean).join(' ')),
    validateInput: (text) =>
      need === 'required' && text.trim() === '' ? 'This server needs a key.' : apiKeyProblem(text),
  });
  return answer?.trim();
}

export async function askModel(models: readonly DiscoveredModel[]): Promise<DiscoveredModel | undefined> {
  const items = models.map((model) => ({
    model,
    label: withoutIcons(model.id),
    description: withoutIcons(
      [model.name !== model.id && model.name, model.window && `${compact(model.window)} window`]
        .filter(Boolean)
        .join(' · '),
    ),
  }));
  const byHand = { model: undefined, label: 'Enter a Model Id…', alwaysShow: true };
  const choice = items.length === 0 ? byHand : await pickInWizard([...items, byHand], 'Which model?');
  if (choice !== byHand) return choice?.model;
  const answer = await vscode.window.showInputBox({
    ...STEP,
    placeHolder: 'Model id',
    prompt: "The model's id, as the server spells it.",
    validateInput: (text) => (/^\P{Cc}+$/u.test(text.trim()) ? undefined : 'An id is one line of text.'),
  });
  const id = answer?.trim();
  return id === undefined ? undefined : (models.find((model) => model.id === id) ?? { id });
}

export async function askWindow(
  prompt: string,
  proposal?: number,
  largest = Infinity,
): Promise<number | undefined> {
  const answer = await vscode.window.showInputBox({
    ...STEP,
    value: proposal === undefined ? '' : grouped(proposal),
    placeHolder: 'Window in tokens, such as 32768',
    prompt: withoutLinks(prompt),
    validateInput(text) {
      const tokens = parseTokens(text) ?? 0;
      if (tokens > largest) return `This model takes at most ${grouped(largest)} tokens.`;
      return tokens < SMALLEST_WINDOW ? `Give a number of tokens, ${SMALLEST_WINDOW} or more.` : undefined;
    },
  });
  return answer === undefined ? undefined : parseTokens(answer);
}
