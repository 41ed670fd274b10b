import * as vscode from 'vscode';
import { readDiscoveries, updateDiscoveries } from '../settings/configuration';
import { editorModel } from './limits';

/** Absent in some forks of VS Code. */
export const lm = (vscode as { lm?: Partial<typeof vscode.lm> }).lm;

let listing: Promise<vscode.LanguageModelChat[]> | undefined;

/** The editor's own models, which then join the model picker. Asking can raise the event that makes us ask. */
export function listEditorModels(): Promise<vscode.LanguageModelChat[]> {
  listing ??= askEditor().finally(() => (listing = undefined));
  return listing;
}

async function askEditor(): Promise<vscode.LanguageModelChat[]> {
  const served = (await lm?.selectChatModels?.().then(undefined, () => [])) ?? [];
  const ids = new Set(served.map((model) => editorModel(model).id));
  const chosen = vscode.workspace.getConfiguration('contextFit').get<unknown>('model');
  // A provider lists nothing until it has started or signed in, and the budget must not change meanwhile.
  const awaited = readDiscoveries().editorModels.filter((model) => {
    const { id } = editorModel(model);
    return id === chosen && !ids.has(id);
  });
  const listed = served.map(({ vendor, id, name, family, maxInputTokens }) => {
    return { vendor, id, name, family, maxInputTokens };
  });
  updateDiscoveries({ editorModels: [...listed, ...awaited] });
  return served;
}
