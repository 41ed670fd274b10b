import { setTimeout } from 'node:timers/promises';
import * as vscode from 'vscode';
import { type Model, retirementOf, tokenizerOf } from '../../engine/budget/model';
import { MODELS_AS_OF } from '../../engine/budget/modelTable';
import { searchModels } from '../../engine/budget/searchModels';
import { compact } from '../../engine/model/numbers';
import type { Services } from './services';
import { openSetting, writeSetting } from './settings/configuration';
import { pickOne, separator } from './ui/input';

interface ModelItem extends vscode.QuickPickItem {
  readonly model?: Model;
}

/** A provider that is slow to start must not hold up the picker. */
const EDITOR_WAIT_MS = 700;

/** With `use: 'chat'`, it offers only the models that a connection or the editor serves. */
export async function chooseModel(services: Services, use: 'any' | 'chat'): Promise<void> {
  await Promise.race([services.models.listEditorModels(), setTimeout(EDITOR_WAIT_MS)]);
  const { models: all, chatModels, model: current } = services.configuration.read();
  const models = use === 'chat' ? chatModels : all;
  if (models.length === 0) return vscode.commands.executeCommand('contextFit.connectModel');
  const items = models.flatMap((model, index): ModelItem[] => [
    ...(model.vendor === models[index - 1]?.vendor ? [] : [separator(model.vendor)]),
    modelItem(model, chatModels.includes(model)),
  ]);
  const custom = actionItem('Add a Custom Model…', 'add');
  const connect = actionItem('Connect a Model…', 'plug');
  const choice = await pickOne<ModelItem>(
    [...items, separator(''), connect, ...(use === 'any' ? [custom] : [])],
    {
      title: use === 'any' ? 'Choose Model' : 'Choose a Model to Chat With',
      placeholder: `Search by name, id or window. Limits as of ${MODELS_AS_OF}.`,
      active: items.find(({ model }) => model === current),
      alsoFound: (search) =>
        searchModels(models, search).flatMap((found) => items.filter(({ model }) => model === found)),
    },
  );
  if (choice?.model) await writeSetting('model', choice.model.id);
  else if (choice === connect) await vscode.commands.executeCommand('contextFit.connectModel');
  else if (choice) await openSetting('customModels');
}

function modelItem(model: Model, canChat: boolean): ModelItem {
  const facts = [
    `${compact(model.window)} window`,
    model.inputLimit < model.window && `${compact(model.inputLimit)} input`,
    model.id,
    !tokenizerOf(model).exact && '≈ estimated',
    canChat && 'can chat',
    retirementOf(model, new Date()),
  ];
  return { model, label: model.name, description: facts.filter(Boolean).join(' · ') };
}

function actionItem(label: string, icon: string): ModelItem {
  return { label, iconPath: new vscode.ThemeIcon(icon), alwaysShow: true };
}
