import * as vscode from 'vscode';
import { type FileProblem, problemList } from '../../../engine/citations/problemList';
import { pickedUris, watchedOf } from '../../../engine/selection/picks';
import { isCovered, type Selection } from '../../../engine/selection/selection';
import { namerFor } from '../../../node/sources/files/packPaths';
import { PROBLEMS, PROBLEMS_URI } from '../../../node/sources/problems';
import { isOriginOf } from '../../../node/sources/source';
import { workspaceRoots } from './editorUris';

/**
 * The errors and warnings in the selected files as one text, keyed by `PROBLEMS_URI`. Empty unless the user has
 * added Problems.
 */
export function problemTexts(selection: Selection): Record<string, string> {
  if (!areProblemsPicked(selection)) return {};
  const places = watchedOf(selection);
  const nameOf = namerFor(workspaceRoots(), pickedUris(selection));
  const problems = vscode.languages.getDiagnostics().flatMap(([uri, diagnostics]) => {
    if (diagnostics.length === 0 || !isCovered(uri.toString(), places)) return [];
    const path = nameOf(uri.toString());
    return diagnostics
      .filter(({ severity }) => severity <= vscode.DiagnosticSeverity.Warning)
      .map((diagnostic) => problemOf(path, diagnostic));
  });
  return { [PROBLEMS_URI]: problemList(problems) };
}

export function areProblemsPicked(selection: Selection): boolean {
  return isOriginOf(PROBLEMS, selection[PROBLEMS_URI]?.origin);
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
