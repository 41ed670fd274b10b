import * as vscode from 'vscode';

/** Languages of package.json that have the colours of these, and no language service. */
const LOOKALIKES: Readonly<Record<string, string>> = {
  typescript: 'context-fit-ts',
  json: 'context-fit-ts',
  jsonc: 'context-fit-ts',
  typescriptreact: 'context-fit-tsx',
  javascript: 'context-fit-tsx',
  javascriptreact: 'context-fit-tsx',
};

/**
 * Keeps the read-only documents of a scheme out of Problems: an excerpt is no valid code, and a copy lacks its
 * project. No API exempts a document, so it is given a language that nothing checks. One without a lookalike keeps
 * its colours until something reports a problem in it.
 */
export function keepOutOfProblems(scheme: string): vscode.Disposable {
  function setLanguage(document: vscode.TextDocument, language: string | undefined): void {
    if (language === undefined || language === document.languageId) return;
    // This fails if the document has closed meanwhile, which takes its problems away too.
    vscode.languages.setTextDocumentLanguage(document, language).then(undefined, () => undefined);
  }

  return vscode.Disposable.from(
    vscode.workspace.onDidOpenTextDocument((document) => {
      if (document.uri.scheme === scheme) setLanguage(document, LOOKALIKES[document.languageId]);
    }),
    vscode.languages.onDidChangeDiagnostics(({ uris }) => {
      if (!uris.some((uri) => uri.scheme === scheme)) return;
      for (const document of vscode.workspace.textDocuments) {
        const { uri, languageId } = document;
        if (uri.scheme === scheme && vscode.languages.getDiagnostics(uri).length > 0)
          setLanguage(document, LOOKALIKES[languageId] ?? 'plaintext');
      }
    }),
  );
}
