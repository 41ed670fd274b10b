import { setTimeout } from 'node:timers/promises';
import * as vscode from 'vscode';
import { type Model, tokenizerOf } from '../../../engine/budget/model';
import { MODELS_AS_OF } from '../../../engine/budget/modelTable';
import { compact } from '../../../engine/model/numbers';
import type { Commands } from '../../commands';
import { openSetting, readSettings, writeSetting } from '../settings/configuration';
import { pickOne } from '../ui/quickPicks';
import { listEditorModels } from './editorModels';

interface ModelItem extends vscode.QuickPickItem {
  readonly model?: Model;
}

/** A provider that is slow to start must not hold up the picker. */
const EDITOR_WAIT_MS = 700;

export const modelCommands: Commands = { 'contextFit.chooseModel': () => chooseModel('any') };

export async function chooseModel(use: 'any' | 'chat'): Promise<void> {
  await Promise.race([listEditorModels(), setTimeout(EDITOR_WAIT_MS)]);
  const { models: all, chatModels, model: current } = readSettings();
  const models = use === 'chat' ? chatModels : all;
  if (models.length === 0) return vscode.commands.executeCommand('contextFit.connectModel');
  const items = models.flatMap((model, index) => [
    ...(model.vendor === models[index - 1]?.vendor ? [] : [separator(model.vendor)]),
    modelItem(model, model === current, chatModels.includes(model)),
  ]);
  const custom: ModelItem = {
    label: 'Add a Custom Model…',
    iconPath: new vscode.ThemeIcon('add'),
    alwaysShow: true,
  };
  const connect: ModelItem = {
    label: 'Connect a Model…',
    iconPath: new vscode.ThemeIcon('plug'),
    alwaysShow: true,
  };
  const choice = await pickOne([...items, separator(''), connect, ...(use === 'any' ? [custom] : [])], {
    title: use === 'any' ? 'Choose Model' : 'Choose a Model to Chat With',
    placeholder: `Search by name, id or window. Limits as of ${MODELS_AS_OF}.`,
    active: items.find(({ model }) => model === current),
  });
  if (choice?.model) await writeSetting('model', choice.model.id);
  else if (choice === connect) await vscode.commands.executeCommand('contextFit.connectModel');
  else if (choice) await openSetting('customModels');
}

function modelItem(model: Model, isCurrent: boolean, canChat: boolean): ModelItem {
  const facts = [
    `${compact(model.window)} window`,
    model.inputLimit < model.window && `${compact(model.inputLimit)} input`,
    model.id,
    !tokenizerOf(model).exact && '≈ estimated',
    canChat && 'can chat',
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
