import * as vscode from 'vscode';
import type { BudgetAction, FromBudgetView, ToBudgetView } from '../../../webview/budgetMessages';
import type { LiveFit } from '../../services/liveFit/liveFit';
import { readSettings } from '../../services/settings/configuration';
import type { Store } from '../../services/state/store';
import { showPage } from '../../services/ui/webviewPage';
import { budgetState } from './budgetState';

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

/** The page keeps no state: it is rebuilt whenever it is shown, and says when it is ready. */
export function registerBudgetView(extensionUri: vscode.Uri, store: Store, live: LiveFit): vscode.Disposable {
  let view: vscode.WebviewView | undefined;

  function post(): void {
    if (!view?.visible) return;
    const state = budgetState(live.status, readSettings(), store.state);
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
    // In a turn of its own: with 50,000 files, all the listeners in one would hold the extension host too long.
    live.onDidChange(() => view?.visible && setImmediate(post)),
    vscode.window.registerWebviewViewProvider('contextFit.budget', {
      resolveWebviewView(resolved) {
        view = resolved;
        resolved.onDidDispose(() => (view = undefined));
        resolved.webview.onDidReceiveMessage(receive);
        showPage(resolved.webview, extensionUri, 'budget');
      },
    }),
  );
}
