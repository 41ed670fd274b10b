import * as vscode from 'vscode';
import { type Model, tokenizerOf } from '../../engine/budget/model';
import { MODELS_AS_OF } from '../../engine/budget/modelTable';
import { compact } from '../../engine/numbers';
import { pickOne } from '../pickOne';
import { openSetting, readSettings, writeSetting } from '../settings/configuration';
import type { Commands } from './register';

interface ModelItem extends vscode.QuickPickItem {
  readonly model?: Model;
}

export const modelCommands: Commands = { 'contextFit.chooseModel': chooseModel };

async function chooseModel(): Promise<void> {
  const { models, model: current } = readSettings();
  const items = models.flatMap((model, index) => [
    ...(model.vendor === models[index - 1]?.vendor ? [] : [separator(model.vendor)]),
    modelItem(model, model === current),
  ]);
  const custom: ModelItem = {
    label: 'Add a Custom Model…',
    iconPath: new vscode.ThemeIcon('add'),
    alwaysShow: true,
  };
  const choice = await pickOne([...items, separator(''), custom], {
    title: 'Choose Model',
    placeholder: `Search by name, id or window. Limits as of ${MODELS_AS_OF}.`,
    active: items.find(({ model }) => model === current),
  });
  if (choice?.model) await writeSetting('model', choice.model.id);
  else if (choice) await openSetting('customModels');
}

function modelItem(model: Model, isCurrent: boolean): ModelItem {
  const facts = [
    `${compact(model.window)} window`,
    model.inputLimit < model.window && `${compact(model.inputLimit)} input`,
    model.id,
    !tokenizerOf(model).exact && '≈ estimated',
  ];
  return {
    model,
    label: model.name,
    description: facts.filter(Boolean).join(' · '),
    iconPath: new vscode.ThemeIcon(isCurrent ? 'check' : 'blank'),
  };
}

function separator(label: string): ModelItem {
  return { label, kind: vscode.QuickPickItemKind.Separator };
}
