import * as vscode from 'vscode';
import { approximate, compact } from '../../../engine/model/numbers';
import { BUDGET_ACTIONS, type FromBudgetView, type ToBudgetView } from '../../../webview/budgetMessages';
import type { Feature } from '../../feature';
import type { Fit } from '../../services/liveFit/fit';
import type { FitStatus, LiveFit } from '../../services/liveFit/liveFit';
import { chooseModel } from '../../services/modelPicker';
import type { Services } from '../../services/services';
import { showPage } from '../../services/ui/webviewPage';
import { describePack, percentOf } from '../../services/ui/wording';
import { budgetState, type FitSummary, summaryOf } from './budgetState';
import { chooseBudget } from './chooseBudget';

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
function registerBudgetView({ context, configuration, store, live, sent }: Services): vscode.Disposable {
  let view: vscode.WebviewView | undefined;
  /** Cached: a summary passes over all files, and progress is posted several times a second. */
  let summary: Promise<FitSummary> | undefined;
  let summarised: Fit | undefined;
  /** Typing that the page has not sent as the task yet. */
  let draft: string | undefined;

  /** Hiding the view destroys the page, with its timer. */
  function keepDraft(): void {
    const task = draft;
    draft = undefined;
    if (task !== undefined && task !== store.state.task) store.update({ task });
  }

  async function post(): Promise<void> {
    if (!view?.visible) return;
    const { webview } = view;
    const { fit } = live.status;
    if (fit !== summarised) [summarised, summary] = [fit, fit && summaryOf(fit)];
    const ofFit = await summary;
    // A newer fit brings its own post.
    if (fit !== live.status.fit) return;
    const { packs, tokens = 0 } = sent.record.conversation ?? {};
    const conversation = packs === undefined ? undefined : { packs, tokens };
    const state = { ...budgetState(live.status, configuration.read(), store.state, ofFit), conversation };
    void webview.postMessage({ type: 'state', state } satisfies ToBudgetView);
  }

  function receive(message: FromBudgetView): unknown {
    const run = (command: string, ...args: unknown[]): Thenable<unknown> =>
      vscode.commands.executeCommand(`contextFit.${command}`, ...args);
    switch (message.type) {
      case 'ready':
        return post();
      case 'draftTask':
        draft = message.task === store.state.task ? undefined : message.task;
        return view?.visible || keepDraft();
      case 'setNarrow':
        return run(message.type, message.isNarrow);
      case 'setTask':
        draft = undefined;
        return store.update({ task: message.task });
      case 'action':
        return BUDGET_ACTIONS.includes(message.action) && run(message.action);
      case 'openFile':
        return run(message.type, message.uri).then(() => run('revealFile', message.uri));
      case 'revealSecret':
      case 'setSecretAllowed':
        return run(message.type, message);
    }
  }

  return vscode.Disposable.from(
    sent.onDidChange(post),
    live.onDidChange(({ fit }) => {
      // An outdated fit may hold 50,000 rows, which a hidden view must not keep alive.
      if (fit !== summarised) summarised = summary = undefined;
      // Deferred: with 50,000 files, all the listeners in one tick would block the extension host too long.
      if (view?.visible) setImmediate(() => void post());
    }),
    vscode.window.registerWebviewViewProvider('contextFit.budget', {
      resolveWebviewView(resolved) {
        view = resolved;
        resolved.onDidChangeVisibility(keepDraft);
        resolved.onDidDispose(() => {
          view = undefined;
          keepDraft();
        });
        resolved.webview.onDidReceiveMessage(receive);
        showPage(resolved.webview, context.extensionUri, 'budget');
      },
    }),
  );
}

/** Shows "used / budget" while something is selected. */
function createStatusBar(live: LiveFit): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('budget', vscode.StatusBarAlignment.Right);
  item.name = 'Context Fit';
  item.command = 'workbench.view.extension.contextFit';

  function show({ fit, counting, cancelled, failure, progress }: FitStatus): void {
    const problem = cancelled ? 'Counting was cancelled.' : (failure ?? fit?.problem?.message);
    if (!fit && !counting && problem === undefined) return item.hide();
    let summary = 'counting tokens';
    let figures = progress ? `Context Fit ${percentOf(progress)}%` : 'Context Fit';
    if (fit) {
      const { tokens, budget, exact } = fit.report;
      summary = describePack(fit.report, fit.request.settings.task);
      figures = `${fit.problem ? '–' : approximate(compact(tokens), exact)} / ${compact(budget)}`;
      if (fit.request.settings.mapOnly) figures += ' · map only';
    }
    const notices = fit?.notices ?? [];
    const icon = problem === undefined && notices.length === 0 ? 'layers' : 'warning';
    const tooltip = [`Context Fit: ${problem ?? summary}`, ...new Set(notices)].join('\n');
    item.text = `$(${counting && !fit && !progress ? 'loading~spin' : icon}) ${figures}`;
    item.tooltip = tooltip;
    item.accessibilityInformation = { label: tooltip, role: 'button' };
    item.show();
  }

  show(live.status);
  return vscode.Disposable.from(item, live.onDidChange(show));
}
