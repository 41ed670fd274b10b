import * as vscode from 'vscode';
import { attachmentBudget } from '../../engine/budget/budget';
import { grouped } from '../../engine/numbers';
import type { Packer } from '../../node/request';
import type { LiveFit } from '../liveFit';
import { inform, warn } from '../notifications';
import { PACK_EXTENSIONS } from '../packDocuments';
import { packRequest } from '../packRequest';
import { readSettings } from '../settings/configuration';
import type { Store } from '../state/store';
import { describePack, withRedactions } from '../wording';
import { confirmPack, freshPack, requirePicks } from './freshPack';
import type { Commands } from './register';

/** Internal to VS Code, and absent from some of its forks. */
const OPEN_CHAT = 'workbench.action.chat.open';
const COPY_INSTEAD = { 'Copy Fitted Context': 'contextFit.copy' };

export function chatCommands(packer: Packer, store: Store, live: LiveFit, storage: vscode.Uri): Commands {
  async function sendToChat(): Promise<void> {
    if (!requirePicks(store.state.selection)) return;
    if (!(await hasChatView())) {
      return inform(
        'This editor has no Chat view. Copy the context and paste it into any chat.',
        COPY_INSTEAD,
      );
    }

    const { model, budget: fullBudget, fit, attachmentShare } = readSettings();
    const budget = attachmentBudget(model, fullBudget, attachmentShare).tokens;
    const limit =
      budget < fit.budget
        ? ` A Chat attachment holds ${grouped(budget)} tokens, less than your budget of ${grouped(fit.budget)}.`
        : '';
    const { text, report, problem, request } = await freshPack(packer, live, () =>
      packRequest(store.state, { budget }),
    );
    if (problem) return warn(`Nothing was sent. ${problem.message}${limit}`, COPY_INSTEAD);

    // Chat attaches only `file:` URIs, and on the desktop our storage has a scheme of its own.
    const name = `fitted-context.${PACK_EXTENSIONS[fit.format]}`;
    const attachment = vscode.Uri.joinPath(storage, name).with({ scheme: 'file' });
    await vscode.workspace.fs.writeFile(attachment, new TextEncoder().encode(text));
    const { task = '' } = request.settings;
    await vscode.commands.executeCommand(OPEN_CHAT, {
      query: task,
      isPartialQuery: true,
      attachFiles: [attachment],
    });
    confirmPack(withRedactions(`Attached ${describePack(report, task)}.${limit}`, report), COPY_INSTEAD);
  }

  return { 'contextFit.sendToChat': sendToChat };
}

async function hasChatView(): Promise<boolean> {
  if (vscode.workspace.getConfiguration('chat').get('disableAIFeatures') === true) return false;
  return (await vscode.commands.getCommands()).includes(OPEN_CHAT);
}
