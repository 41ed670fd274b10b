import * as vscode from 'vscode';
import type { Format } from '../../engine/model/options';
import type { FileReport } from '../../engine/model/report';
import { baseName } from '../../engine/model/uris';
import { isOriginPick, isOriginUri } from '../../engine/selection/origin';
import type { Comparison } from '../../node/packer/packer';

/** The scheme of the extension's read-only documents, which features/preview serves. */
export const PACK_SCHEME = 'context-fit';

/** Not `.xml`: the text between the tags is unescaped, and an XML editor would flag it. */
export const PACK_EXTENSIONS: Record<Format, string> = { xml: 'txt', markdown: 'md' };

export function previewUri(format: Format): vscode.Uri {
  return vscode.Uri.from({ scheme: PACK_SCHEME, path: `/Fitted Context.${PACK_EXTENSIONS[format]}` });
}

/** One side of a file's diff. The path gives it the file's language. */
export function comparisonUri(file: FileReport, side: keyof Comparison): vscode.Uri {
  const path = `/${file.path}${extensionFor(file.uri)}`;
  return vscode.Uri.from({ scheme: PACK_SCHEME, path, query: side, fragment: file.uri });
}

/** The item that a URI stands for: itself, unless it is one of our read-only documents about an item. */
export function itemUri(uri: vscode.Uri | string): string {
  if (typeof uri === 'string') return uri;
  return uri.scheme === PACK_SCHEME ? uri.fragment : uri.toString();
}

/** Where the editor can open an item: a file at its own URI, and any other item as a read-only document. */
function documentUri(uri: string): vscode.Uri {
  if (!isOriginUri(uri)) return vscode.Uri.parse(uri);
  const path = `/${baseName(uri)}${extensionFor(uri)}`;
  return vscode.Uri.from({ scheme: PACK_SCHEME, path, query: 'text', fragment: uri });
}

/** A pasted text or a git log gets an extension. The files in a diff have one already. */
function extensionFor(uri: string): string {
  return isOriginPick(uri) ? '.log' : '';
}

/** Opens an item at a 1-based line. The focus stays in the view, as in the Explorer. */
export async function openItem(uri: string, line?: number): Promise<void> {
  const selection = line === undefined ? undefined : new vscode.Range(line - 1, 0, line - 1, 0);
  await vscode.commands.executeCommand('vscode.open', documentUri(uri), { selection, preserveFocus: true });
}
