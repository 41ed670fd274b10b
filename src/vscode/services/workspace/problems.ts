import { statSync } from 'node:fs';
import * as vscode from 'vscode';
import { type FileProblem, problemList } from '../../../engine/citations/problemList';
import { pickedUris, watchedOf } from '../../../engine/selection/picks';
import { isCovered, type Selection } from '../../../engine/selection/selection';
import { namerFor } from '../../../node/sources/files/packPaths';
import { PROBLEMS, PROBLEMS_URI } from '../../../node/sources/problems';
import { isOriginOf } from '../../../node/sources/source';
import { workspaceRoots } from './editorUris';

/** A language service that withdraws a file's problems this soon after its tab closed did so because of that. */
const WITHDRAWAL_MS = 5_000;

interface Seen {
  readonly diagnostics: readonly vscode.Diagnostic[];
  readonly document: vscode.TextDocument;
  readonly version: number;
}

interface Closed extends Pick<Seen, 'diagnostics'> {
  readonly closedAt: number;
  /** The file's time of change then. */
  readonly modified: number;
}

/** The editor's errors and warnings. Those of a file whose tab is closed are kept until it changes or opens again. */
export class EditorProblems {
  private readonly seen = new Map<string, Seen>();
  private readonly closed = new Map<string, Closed>();

  /** Those of the selected files as one text, keyed by `PROBLEMS_URI`. Empty unless the user has added Problems. */
  texts(selection: Selection): Record<string, string> {
    if (!areProblemsPicked(selection)) return {};
    const places = watchedOf(selection);
    const nameOf = namerFor(workspaceRoots(), pickedUris(selection));
    const listOf = (uri: string, diagnostics: readonly vscode.Diagnostic[], remark = ''): FileProblem[] =>
      diagnostics.length > 0 && isCovered(uri, places)
        ? diagnostics.filter(isProblem).map((diagnostic) => problemOf(nameOf(uri), diagnostic, remark))
        : [];
    const current = vscode.languages.getDiagnostics().flatMap(([uri, all]) => listOf(uri.toString(), all));
    const withdrawn = [...this.closed].flatMap(([key, { diagnostics, modified }]) => {
      const uri = vscode.Uri.parse(key);
      if (!isCovered(key, places) || modifiedAt(uri) !== modified) return [];
      const sources = new Set(vscode.languages.getDiagnostics(uri).map(({ source }) => source));
      const gone = diagnostics.filter(({ source }) => !sources.has(source));
      return listOf(key, gone, ' [when the file was last open]');
    });
    return { [PROBLEMS_URI]: problemList([...current, ...withdrawn]) };
  }

  /** Starts to remember. `onChange` is called when `texts` may have changed. */
  watch(onChange: () => void): vscode.Disposable {
    for (const { uri } of vscode.workspace.textDocuments) this.note(uri);
    return vscode.Disposable.from(
      vscode.languages.onDidChangeDiagnostics(({ uris }) => {
        for (const uri of uris) this.note(uri);
        onChange();
      }),
      vscode.window.tabGroups.onDidChangeTabs(() => this.followTabs() && onChange()),
    );
  }

  private note(uri: vscode.Uri): void {
    const key = uri.toString();
    // A later report comes from a service that checks closed files too.
    if (Date.now() - (this.closed.get(key)?.closedAt ?? Infinity) > WITHDRAWAL_MS) this.closed.delete(key);
    const diagnostics = vscode.languages.getDiagnostics(uri).filter(isProblem);
    const document = vscode.workspace.textDocuments.find((open) => open.uri.toString() === key);
    if (document && diagnostics.length > 0 && urisInTabs().has(key))
      this.seen.set(key, { diagnostics, document, version: document.version });
    else this.seen.delete(key);
  }

  /** Whether what is kept has changed. */
  private followTabs(): boolean {
    const open = urisInTabs();
    let hasChanged = false;
    for (const key of open) if (this.closed.delete(key)) hasChanged = true;
    for (const [key, { diagnostics, document, version }] of this.seen) {
      if (open.has(key)) continue;
      this.seen.delete(key);
      const modified = modifiedAt(document.uri);
      // The problems of edits that were discarded are not the file's.
      if (modified === undefined || document.isDirty || document.version !== version) continue;
      this.closed.set(key, { diagnostics, modified, closedAt: Date.now() });
      hasChanged = true;
    }
    return hasChanged;
  }
}

export function areProblemsPicked(selection: Selection): boolean {
  return isOriginOf(PROBLEMS, selection[PROBLEMS_URI]?.origin);
}

function urisInTabs(): Set<string> {
  const uris = vscode.window.tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .flatMap(({ input }) => {
      if (input instanceof vscode.TabInputTextDiff) return [input.original, input.modified];
      return input instanceof vscode.TabInputText ? input.uri : [];
    });
  return new Set(uris.map(String));
}

function modifiedAt({ scheme, fsPath }: vscode.Uri): number | undefined {
  try {
    return scheme === 'file' ? statSync(fsPath).mtimeMs : undefined;
  } catch {
    return undefined;
  }
}

function isProblem({ severity }: vscode.Diagnostic): boolean {
  return severity <= vscode.DiagnosticSeverity.Warning;
}

function problemOf(
  path: string,
  { range, severity, message, source, code }: vscode.Diagnostic,
  remark: string,
): FileProblem {
  const rule = [source, typeof code === 'object' ? code.value : code].filter(Boolean).join(' ');
  return {
    path,
    line: range.start.line + 1,
    column: range.start.character + 1,
    severity: severity === vscode.DiagnosticSeverity.Error ? 'error' : 'warning',
    message: (rule === '' ? message : `${message} (${rule})`) + remark,
  };
}
