import * as vscode from 'vscode';
import { type FileProblem, problemList } from '../../../engine/citations/problemList';
import { originUri, PROBLEMS_LABEL } from '../../../engine/selection/origin';
import { pickedUris, watchedOf } from '../../../engine/selection/picks';
import { addOrigin, isCovered, type Selection } from '../../../engine/selection/selection';
import { namerFor } from '../../../node/sources/files/names';
import type { Core } from '../../feature';
import { confirmAdded } from '../ui/confirmAdded';

export const PROBLEMS_URI = originUri(PROBLEMS_LABEL);

export function addProblems({ store }: Core): void {
  store.editSelection((selection) => addOrigin(selection, PROBLEMS_LABEL, { kind: 'problems' }));
  confirmAdded('the errors and warnings of the selected files. They stay up to date');
}

/** Recounts when the problems change, while they are picked. */
export function followProblems({ store, live }: Core): vscode.Disposable {
  return vscode.languages.onDidChangeDiagnostics(() => {
    const { selection } = store.state;
    if (!arePicked(selection)) return;
    // A language service reports again after each keystroke, mostly with nothing new.
    const counted = live.status.counting
      ? undefined
      : live.status.fit?.request.workspace.unsaved[PROBLEMS_URI];
    if (problemTexts(selection)[PROBLEMS_URI] !== counted) live.refreshSoon();
  });
}

/** By the URI of its pick, the problems at and below the picks; empty when they are not picked. */
export function problemTexts(selection: Selection): Record<string, string> {
  if (!arePicked(selection)) return {};
  const places = watchedOf(selection);
  const roots = (vscode.workspace.workspaceFolders ?? []).map(({ uri, name }) => ({
    uri: uri.toString(),
    name,
  }));
  const nameOf = namerFor(roots, pickedUris(selection));
  const problems = vscode.languages.getDiagnostics().flatMap(([uri, diagnostics]) => {
    if (diagnostics.length === 0 || !isCovered(uri.toString(), places)) return [];
    const path = nameOf(uri.toString());
    return diagnostics
      .filter(({ severity }) => severity <= vscode.DiagnosticSeverity.Warning)
      .map((diagnostic) => problemOf(path, diagnostic));
  });
  return { [PROBLEMS_URI]: problemList(problems) };
}

function arePicked(selection: Selection): boolean {
  return selection[PROBLEMS_URI]?.origin?.kind === 'problems';
}

function problemOf(path: string, { range, severity, message, source, code }: vscode.Diagnostic): FileProblem {
  const rule = [source, typeof code === 'object' ? code.value : code].filter(Boolean).join(' ');
  return {
    path,
    line: range.start.line + 1,
    column: range.start.character + 1,
    severity: severity === vscode.DiagnosticSeverity.Error ? 'error' : 'warning',
    message: rule === '' ? message : `${message} (${rule})`,
  };
}
