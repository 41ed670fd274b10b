import * as vscode from 'vscode';
import { attachmentBudget } from '../../../engine/budget/budget';
import { grouped } from '../../../engine/model/numbers';
import type { Commands } from '../../feature';
import { PACK_EXTENSIONS } from '../../services/documentUris';
import { confirmPack, freshPack, requirePicks } from '../../services/packOutput';
import type { Services } from '../../services/services';
import { Configuration, writeSetting } from '../../services/settings/configuration';
import { pickOne } from '../../services/ui/input';
import { inform, warn } from '../../services/ui/notifications';
import { describePack } from '../../services/ui/wording';

/** Internal to VS Code, and absent from some of its forks. */
const OPEN_CHAT = 'workbench.action.chat.open';
const COPY_INSTEAD = { 'Copy Fitted Context': 'contextFit.copy' };
const USE_PANEL = 'contextFit.useChatPanel';

const TARGETS = [
  {
    target: 'panel',
    label: 'Context Fit Panel',
    detail: 'Our own chat, with a model that you connect. It refits the files for every question.',
  },
  {
    target: 'participant',
    label: '@fit in Chat',
    detail: "The editor's Chat and its models, with the model's whole window.",
  },
  {
    target: 'attachment',
    label: 'Attachment in Chat',
    detail: "The editor's Chat with the pack attached, which holds only a share of the window.",
  },
] as const;

type Target = (typeof TARGETS)[number]['target'];

export function sendToChatCommands(
  services: Services,
  storage: vscode.Uri,
  sendToPanel: () => void,
): Commands {
  const { configuration, requests, store } = services;

  async function sendToChat(): Promise<void> {
    if (!requirePicks(store.state.selection)) return;
    if (configuration.read().chat.target !== 'panel' && !(await hasChatView())) return offerPanel();
    switch (configuration.read().chat.target ?? (await chooseTarget(configuration))) {
      case 'panel':
        return sendToPanel();
      case 'participant':
        return vscode.commands.executeCommand(OPEN_CHAT, {
          query: `@fit ${store.state.task.trim()}`,
          isPartialQuery: true,
        });
      case 'attachment':
        return attach();
      case undefined:
    }
  }

  async function attach(): Promise<void> {
    const { model, budget: fullBudget, fit, attachmentShare } = configuration.read();
    const budget = attachmentBudget(model, fullBudget, attachmentShare).tokens;
    const limit =
      budget < fit.budget
        ? ` A Chat attachment holds ${grouped(budget)} tokens, less than your budget of ${grouped(fit.budget)}.`
        : '';
    const { text, report, problem, request, sent } = await freshPack(services, () =>
      requests.current({ budget }),
    );
    if (problem) return warn(`Nothing was sent. ${problem.message}${limit}`, COPY_INSTEAD);

    // Chat attaches only `file:` URIs, and on the desktop an extension's storage has another scheme.
    const name = `fitted-context.${PACK_EXTENSIONS[fit.format]}`;
    const attachment = vscode.Uri.joinPath(storage, name).with({ scheme: 'file' });
    await vscode.workspace.fs.writeFile(attachment, new TextEncoder().encode(text));
    const { task = '' } = request.settings;
    await vscode.commands.executeCommand(OPEN_CHAT, {
      query: task,
      isPartialQuery: true,
      attachFiles: [attachment],
    });
    services.sent.remember(sent, 'aside');
    confirmPack(services, report, `Attached ${describePack(report, task)}.${limit}`, COPY_INSTEAD);
  }

  return {
    'contextFit.sendToChat': sendToChat,
    'contextFit.chooseChatTarget': () => chooseTarget(configuration),
    async [USE_PANEL]() {
      sendToPanel();
      await writeSetting('chat.target', 'panel');
    },
  };
}

function offerPanel(): void {
  inform("This editor has no Chat view. Use Context Fit's own panel, or paste the context into any chat.", {
    'Use the Panel': USE_PANEL,
    ...COPY_INSTEAD,
  });
}

async function chooseTarget(configuration: Configuration): Promise<Target | undefined> {
  const current = configuration.read().chat.target;
  const items = (await hasChatView()) ? TARGETS : TARGETS.slice(0, 1);
  const choice = await pickOne(items, {
    title: 'Send to Chat',
    placeholder: 'Remembered until you run Choose Where Send to Chat Goes',
    active: items.find(({ target }) => target === current),
  });
  if (choice) await writeSetting('chat.target', choice.target);
  return choice?.target;
}

async function hasChatView(): Promise<boolean> {
  if (vscode.workspace.getConfiguration('chat').get('disableAIFeatures') === true) return false;
  return (await vscode.commands.getCommands()).includes(OPEN_CHAT);
}
