import * as vscode from 'vscode';
import { approximate, compact, plural } from '../../../engine/model/numbers';
import type { FileReport } from '../../../engine/model/report';
import { isCut } from '../../services/liveFit/fit';
import type { LiveFit } from '../../services/liveFit/liveFit';
import { showUntilClosed } from '../../services/ui/input';
import { inform } from '../../services/ui/notifications';
import { withoutIcons } from '../../services/ui/wording';

type CutItem = vscode.QuickPickItem & { readonly uri: string };

const PIN = { iconPath: new vscode.ThemeIcon('pin'), tooltip: 'Pin: keep it whole' };

/** Lists the files that the budget cut or left out, those that lose the most first. */
export async function showCutFiles(live: LiveFit): Promise<void> {
  const { fit, counting } = live.status;
  if (!fit) return inform(counting ? 'The files are still being counted.' : 'Nothing is selected.');
  if (fit.problem) return inform(fit.problem.message);
  const lost = ({ tokens, keptTokens }: FileReport): number => tokens - keptTokens;
  const files = fit.report.files.filter((file) => isCut(file, fit)).sort((a, b) => lost(b) - lost(a));
  if (files.length === 0) return inform('The budget cuts no file.');

  const pick = vscode.window.createQuickPick<CutItem>();
  pick.title = plural(files.length, 'Cut File');
  pick.placeholder = 'Choose a file to see what is cut. Those that lose the most are first.';
  pick.matchOnDescription = true;
  pick.items = files.map((file) => itemOf(file, fit.report.exact));
  pick.onDidTriggerItemButton(({ item }) => {
    // A pin changes what the others keep, so the list would be out of date.
    pick.hide();
    void vscode.commands.executeCommand('contextFit.pin', item.uri);
    void vscode.commands.executeCommand('contextFit.revealFile', item.uri);
  });
  const uri = await showUntilClosed(pick, () => pick.selectedItems[0]?.uri);
  if (uri === undefined) return;
  await vscode.commands.executeCommand('contextFit.openFile', uri);
  await vscode.commands.executeCommand('contextFit.revealFile', uri);
}

function itemOf({ uri, path, tokens, keptTokens }: FileReport, exact: boolean): CutItem {
  const slash = path.lastIndexOf('/');
  const figures = `${approximate(compact(tokens), exact)} → ${compact(keptTokens)}`;
  const description = withoutIcons(slash < 0 ? figures : `${figures} · ${path.slice(0, slash)}`);
  return { uri, label: withoutIcons(path.slice(slash + 1)), description, buttons: [PIN] };
}
