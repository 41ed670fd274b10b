import * as vscode from 'vscode';
import type { BudgetAction, FromBudgetView, ToBudgetView } from '../../../webview/budgetMessages';
import type { Feature } from '../../feature';
import type { Fit } from '../../services/liveFit/fit';
import { chooseModel } from '../../services/modelPicker';
import type { Services } from '../../services/services';
import { showPage } from '../../services/ui/webviewPage';
import { budgetState, type FitSummary, summaryOf } from './budgetState';
import { chooseBudget } from './chooseBudget';
import { createStatusBar } from './statusBar';

const COMMANDS: Record<BudgetAction, string> = {
  copy: 'contextFit.copy',
  preview: 'contextFit.preview',
  sendToChat: 'contextFit.sendToChat',
  chooseModel: 'contextFit.chooseModel',
  chooseBudget: 'contextFit.chooseBudget',
  choosePrompts: 'contextFit.choosePrompts',
  reviewSecrets: 'contextFit.reviewSecrets',
  cancelCount: 'contextFit.cancelCount',
  countAgain: 'contextFit.countAgain',
  toggleMapOnly: 'contextFit.toggleMapOnly',
};

/** The Budget view, the status bar item, and the choice of the model and the budget. */
export function budgetFeature(services: Services): Feature {
  const { configuration, live } = services;
  return {
    commands: {
      'contextFit.chooseModel': () => chooseModel(services, 'any'),
      'contextFit.chooseBudget': () => chooseBudget(configuration.read()),
      'contextFit.cancelCount': () => live.cancel(),
      'contextFit.countAgain': () => live.refresh(),
    },
    subscriptions: [registerBudgetView(services), createStatusBar(live)],
  };
}

/** The page keeps no state: it is rebuilt whenever it is shown, and says when it is ready. */
function registerBudgetView({ context, configuration, store, live }: Services): vscode.Disposable {
  let view: vscode.WebviewView | undefined;
  /** Cached: a summary passes over all files, and progress is posted several times a second. */
  let summary: FitSummary | undefined;
  let summarised: Fit | undefined;

  function post(): void {
    if (!view?.visible) return;
    const { fit } = live.status;
    if (fit !== summarised) [summarised, summary] = [fit, fit && summaryOf(fit)];
    const state = budgetState(live.status, configuration.read(), store.state, summary);
    void view.webview.postMessage({ type: 'state', state } satisfies ToBudgetView);
  }

  function receive(message: FromBudgetView): unknown {
    switch (message.type) {
      case 'ready':
        return post();
      case 'setTask':
        return store.update({ task: message.task });
      case 'action':
        return vscode.commands.executeCommand(COMMANDS[message.action]);
      case 'openFile':
        return vscode.commands.executeCommand('contextFit.openFile', message.uri);
      case 'revealSecret':
        return vscode.commands.executeCommand('contextFit.revealSecret', message);
      case 'setSecretAllowed':
        return vscode.commands.executeCommand('contextFit.setSecretAllowed', message);
    }
  }

  return vscode.Disposable.from(
    live.onDidChange(({ fit }) => {
      // An outdated fit may hold 50,000 rows, which a hidden view must not keep alive.
      if (fit !== summarised) summarised = summary = undefined;
      // Deferred: with 50,000 files, all the listeners in one tick would block the extension host too long.
      if (view?.visible) setImmediate(post);
    }),
    vscode.window.registerWebviewViewProvider('contextFit.budget', {
      resolveWebviewView(resolved) {
        view = resolved;
        resolved.onDidDispose(() => (view = undefined));
        resolved.webview.onDidReceiveMessage(receive);
        showPage(resolved.webview, context.extensionUri, 'budget');
      },
    }),
  );
}
