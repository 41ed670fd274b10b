import * as vscode from 'vscode';
import { approximate, compact } from '../../../engine/model/numbers';
import type { FitStatus, LiveFit } from '../../services/liveFit/liveFit';
import { describePack } from '../../services/ui/wording';

/** Shows "used / budget" while something is selected. */
export function createStatusBar(live: LiveFit): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('budget', vscode.StatusBarAlignment.Right);
  item.name = 'Context Fit';
  item.command = 'workbench.view.extension.contextFit';

  function show({ fit, counting, cancelled, failure }: FitStatus): void {
    const problem = cancelled ? 'Counting was cancelled.' : (failure ?? fit?.problem?.message);
    if (!fit && !counting && problem === undefined) return item.hide();
    let summary = 'counting tokens';
    let figures = 'Context Fit';
    if (fit) {
      const { tokens, budget, exact } = fit.report;
      summary = describePack(fit.report, fit.request.settings.task);
      figures = `${fit.problem ? '–' : approximate(compact(tokens), exact)} / ${compact(budget)}`;
      if (fit.request.settings.mapOnly) figures += ' · map only';
    }
    const notices = fit?.notices ?? [];
    const icon = problem === undefined && notices.length === 0 ? 'layers' : 'warning';
    const tooltip = [`Context Fit: ${problem ?? summary}`, ...new Set(notices)].join('\n');
    item.text = `$(${counting && !fit ? 'loading~spin' : icon}) ${figures}`;
    item.tooltip = tooltip;
    item.accessibilityInformation = { label: tooltip, role: 'button' };
    item.show();
  }

  show(live.status);
  return vscode.Disposable.from(item, live.onDidChange(show));
}
