import * as vscode from 'vscode';
import { chosenModelId, readDiscoveries, updateDiscoveries } from '../settings/configuration';
import { editorModel } from '../settings/modelLimits';
import { EDITOR_NAME } from '../settings/parseConnections';

/** Absent in some forks of VS Code. */
export const lm = (vscode as { lm?: Partial<typeof vscode.lm> }).lm;

let listing: Promise<vscode.LanguageModelChat[]> | undefined;

/** The editor's own models, which then join the model picker. Asking can raise the event that makes us ask. */
export function listEditorModels(): Promise<vscode.LanguageModelChat[]> {
  listing ??= askEditor().finally(() => (listing = undefined));
  return listing;
}

/** Asking starts every provider's extension, so we keep up only while one of their models is chosen. */
export function followEditorModels(onChange: () => void): vscode.Disposable {
  let known = '';
  async function check(): Promise<void> {
    if (!isEditorId(chosenModelId())) return;
    const ids = (await listEditorModels()).map((model) => editorModel(model).id).join('\n');
    if (ids !== known) onChange();
    known = ids;
  }
  void check();
  return vscode.Disposable.from(
    lm?.onDidChangeChatModels?.(check) ?? vscode.Disposable.from(),
    vscode.workspace.onDidChangeConfiguration(
      (event) => event.affectsConfiguration('contextFit.model') && check(),
    ),
  );
}

export function isEditorId(id: string): boolean {
  return id.trim().toLowerCase().startsWith(`${EDITOR_NAME}/`);
}

async function askEditor(): Promise<vscode.LanguageModelChat[]> {
  const served = (await lm?.selectChatModels?.().then(undefined, () => [])) ?? [];
  const ids = new Set(served.map((model) => editorModel(model).id));
  const chosen = chosenModelId();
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
