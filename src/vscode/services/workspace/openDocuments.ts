// Where the editor knows better than the disk: unsaved text, and the encodings that the user chose.
import * as vscode from 'vscode';
import { isCovered } from '../../../engine/selection/selection';

type Document = vscode.TextDocument | vscode.NotebookDocument;

const STREAMS: Readonly<Record<string, string>> = {
  'application/vnd.code.notebook.stdout': 'stdout',
  'application/vnd.code.notebook.stderr': 'stderr',
};
const ERROR = 'application/vnd.code.notebook.error';

const decoder = new TextDecoder();

/** By URI, the text of each selected document that has unsaved edits. */
export function unsavedTexts(picks: ReadonlySet<string>): Record<string, string> {
  const isWanted = (document: Document): boolean =>
    isUnsaved(document) && isCovered(document.uri.toString(), picks);
  const texts = vscode.workspace.textDocuments
    .filter(isWanted)
    .map((document) => [document.uri.toString(), document.getText()] as const);
  // Notebooks of other formats can be serialised only by their own extensions.
  const notebooks = vscode.workspace.notebookDocuments
    .filter((notebook) => isWanted(notebook) && notebook.uri.path.toLowerCase().endsWith('.ipynb'))
    .map((notebook) => [notebook.uri.toString(), notebookJson(notebook)] as const);
  return Object.fromEntries([...texts, ...notebooks]);
}

export function isUnsaved(document: Document): boolean {
  return document.isDirty || document.isUntitled;
}

/** An open notebook as the `.ipynb` text that saving it would give, as far as a pack uses it. */
function notebookJson(notebook: vscode.NotebookDocument): string {
  const metadata: unknown = notebook.metadata.metadata;
  return JSON.stringify({ nbformat: 4, metadata: metadata ?? {}, cells: notebook.getCells().map(cellJson) });
}

function cellJson({ kind, document, outputs }: vscode.NotebookCell): object {
  const source = document.getText();
  if (kind === vscode.NotebookCellKind.Markup) return { cell_type: 'markdown', source };
  if (document.languageId === 'raw') return { cell_type: 'raw', source };
  return { cell_type: 'code', source, outputs: outputs.map(outputJson) };
}

function outputJson({ items }: vscode.NotebookCellOutput): object {
  const [first] = items;
  const stream = first && STREAMS[first.mime];
  if (stream) {
    return { output_type: 'stream', name: stream, text: items.map(({ data }) => decoder.decode(data)) };
  }
  if (first?.mime === ERROR) return errorJson(decoder.decode(first.data));
  // The pack shows a placeholder for any output but text, so other bytes are not sent to the worker.
  const data = items.map(
    ({ mime, data }) => [mime, mime.startsWith('text/') ? decoder.decode(data) : ''] as const,
  );
  return { output_type: 'display_data', data: Object.fromEntries(data) };
}

function errorJson(text: string): object {
  try {
    const { name, message, stack } = JSON.parse(text) as Partial<Error>;
    return { output_type: 'error', ename: name, evalue: message, traceback: stack?.split('\n') ?? [] };
  } catch {
    return { output_type: 'error', ename: 'Error', evalue: text, traceback: [] };
  }
}

const DEFAULT_ENCODING = 'utf8';

/** By URI, the encodings that the user chose in `files.encoding` or for an open document. */
export function chosenEncodings(
  picks: ReadonlySet<string>,
  outsidePicks: readonly string[],
): Record<string, string> {
  const roots = (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri);
  const outside = outsidePicks.map((pick) => vscode.Uri.parse(pick));
  const places = [...roots, ...outside].map((uri) => [uri.toString(), configuredEncoding(uri)] as const);
  // UTF-8 is what the editor assumes, so it is a choice only where it overrides another.
  const notUtf8 = new Set(places.filter(([, encoding]) => encoding !== DEFAULT_ENCODING).map(([uri]) => uri));
  const documents = vscode.workspace.textDocuments
    .filter((document) => isCovered(document.uri.toString(), picks) && hasOwnEncoding(document))
    .map(({ uri, encoding }) => [uri.toString(), encoding] as const);
  return Object.fromEntries([...places.filter(([uri]) => isCovered(uri, notUtf8)), ...documents]);
}

export function hasOwnEncoding(document: vscode.TextDocument): boolean {
  return document.encoding !== configuredEncoding(document.uri);
}

function configuredEncoding(uri: vscode.Uri): string {
  const encoding = vscode.workspace.getConfiguration('files', uri).get('encoding');
  return typeof encoding === 'string' ? encoding : DEFAULT_ENCODING;
}
