// Asks the editor's language services how files depend on each other.
import { setTimeout } from 'node:timers/promises';
import * as vscode from 'vscode';
import { importPositions, unnamedExportPositions } from '../../../engine/citations/importPositions';
import type { Position } from '../../../engine/model/ranges';
import type { RunOptions } from '../../../node/platform/yieldToEventLoop';

/** The URIs of the files that are related to a document. Undefined if no language service answered. */
export type FindRelated = (
  document: vscode.TextDocument,
  options: RunOptions,
) => Promise<string[] | undefined>;

type Target = vscode.Location | vscode.LocationLink;
type OutlineSymbol = vscode.DocumentSymbol | vscode.SymbolInformation;

/** A language extension starts when the first file of its language opens, and nothing says when it is ready. */
const STARTUP_ATTEMPTS = 10;
const STARTUP_PAUSE_MS = 400;
const CONTAINERS = [vscode.SymbolKind.Namespace, vscode.SymbolKind.Module, vscode.SymbolKind.Package];

export const importsOf: FindRelated = async (document, options) => {
  const places = importPositions(document.getText());
  return untilAnswered(document, options, async (symbols) => {
    const links = await executeProvider<vscode.DocumentLink>('Link', document.uri, Number.MAX_SAFE_INTEGER);
    const defined = await executeAtEach('Definition', document, places, options);
    const uris = [
      ...links.flatMap(({ target }) => target ?? []).filter(({ scheme }) => scheme === document.uri.scheme),
      ...defined,
    ];
    return symbols.length + uris.length > 0 ? uris : undefined;
  });
};

export const usersOf: FindRelated = async (document, options) => {
  const text = document.getText();
  const importLines = new Set(importPositions(text).map(({ line }) => line));
  return untilAnswered(document, options, async (symbols) => {
    const named = symbols.flatMap((symbol) => namePlaces(symbol, document));
    const places = [...named.filter(({ line }) => !importLines.has(line)), ...unnamedExportPositions(text)];
    const uris = await executeAtEach('Reference', document, places, options);
    return symbols.length + uris.length > 0 ? uris : undefined;
  });
};

async function untilAnswered(
  document: vscode.TextDocument,
  { signal }: RunOptions,
  attempt: (symbols: readonly OutlineSymbol[]) => Promise<vscode.Uri[] | undefined>,
): Promise<string[] | undefined> {
  for (let attempts = 1; attempts <= STARTUP_ATTEMPTS; attempts++) {
    const symbols = await executeProvider<OutlineSymbol>('DocumentSymbol', document.uri);
    // While TypeScript loads a project, it answers from the open files alone. This request waits for the rest.
    await executeProvider('TypeDefinition', document.uri, new vscode.Position(0, 0));
    const uris = await attempt(symbols);
    if (uris) {
      const others = new Set(uris.map((uri) => uri.with({ fragment: '', query: '' }).toString()));
      others.delete(document.uri.toString());
      return [...others];
    }
    await setTimeout(STARTUP_PAUSE_MS, undefined, { signal });
  }
  return undefined;
}

async function executeAtEach(
  provider: 'Definition' | 'Reference',
  document: vscode.TextDocument,
  places: readonly Position[],
  { signal, onProgress }: RunOptions,
): Promise<vscode.Uri[]> {
  const uris: vscode.Uri[] = [];
  for (const [done, { line, character }] of places.entries()) {
    signal?.throwIfAborted();
    onProgress?.({ activity: 'Name', done: done + 1, total: places.length });
    const targets = await executeProvider<Target>(
      provider,
      document.uri,
      new vscode.Position(line, character),
    );
    for (const target of targets) uris.push('targetUri' in target ? target.targetUri : target.uri);
  }
  return uris;
}

async function executeProvider<T>(provider: string, ...args: unknown[]): Promise<T[]> {
  const command = `vscode.execute${provider}Provider`;
  return (await vscode.commands.executeCommand<T[] | undefined>(command, ...args)) ?? [];
}

/**
 * Where a top-level symbol's name is. Members are left out, since a method's references include every user of
 * the interface that it implements.
 */
function namePlaces(symbol: OutlineSymbol, document: vscode.TextDocument): Position[] {
  if ('children' in symbol && CONTAINERS.includes(symbol.kind) && symbol.children.length > 0) {
    return symbol.children.flatMap((child) => namePlaces(child, document));
  }
  const { start } = 'selectionRange' in symbol ? symbol.selectionRange : symbol.location.range;
  // Some services give the whole declaration, keywords and all.
  const name = document.lineAt(start).text.indexOf(symbol.name, start.character);
  return [{ line: start.line, character: Math.max(name, start.character) }];
}
