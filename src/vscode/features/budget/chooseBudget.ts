import * as vscode from 'vscode';
import { type BudgetChoice, type Profile, PROFILES, resolveBudget } from '../../../engine/budget/budget';
import { plural } from '../../../engine/model/numbers';
import { writeSetting } from '../../services/settings/configuration';
import { type CustomBudget, parseCustomBudget, type Settings } from '../../services/settings/parseSettings';
import { pickOne } from '../../services/ui/input';

const PROFILE_TEXTS: Record<Profile, { label: string; detail: string }> = {
  question: {
    label: 'One Question',
    detail: '70% of the window. The rest is for the reply and a safety margin.',
  },
  conversation: {
    label: 'Long Conversation',
    detail: '30% of the window. The rest is for replies and later turns.',
  },
  custom: { label: 'Custom…', detail: 'A percentage of the window, or a number of tokens.' },
};

export async function chooseBudget({ model, budget, budgetChoice }: Settings): Promise<void> {
  const current = budgetChoice.tokens === undefined ? budgetChoice.profile : 'custom';
  const items = PROFILES.map((profile) => {
    const { tokens } = profile === current ? budget : resolveBudget(model, { profile });
    return {
      ...PROFILE_TEXTS[profile],
      profile,
      description: profile === 'custom' && profile !== current ? undefined : plural(tokens, 'token'),
    };
  });
  const choice = await pickOne(items, {
    title: 'Choose Budget',
    placeholder: `How much of ${model.name}'s window the context may take`,
    active: items.find(({ profile }) => profile === current),
  });
  if (!choice) return;

  if (choice.profile === 'custom') {
    const custom = await askForCustomBudget(budgetChoice);
    if (!custom) return;
    if ('tokens' in custom) return writeSetting('budget.tokens', custom.tokens);
    await writeSetting('budget.percent', custom.percent);
  }
  await writeSetting('budget.profile', choice.profile);
  // A number of tokens would go on overriding the profile.
  await writeSetting('budget.tokens', null);
}

async function askForCustomBudget({ percent, tokens }: BudgetChoice): Promise<CustomBudget | undefined> {
  const answer = await vscode.window.showInputBox({
    title: 'Custom Budget',
    prompt: 'A percentage of the window, such as 40%, or a number of tokens, such as 32000 or 32k.',
    value: tokens?.toString() ?? (percent === undefined ? '' : `${percent}%`),
    validateInput: (text) =>
      parseCustomBudget(text)
        ? undefined
        : 'Type a percentage up to 100%, or a whole number of tokens above 0.',
  });
  return answer === undefined ? undefined : parseCustomBudget(answer);
}
