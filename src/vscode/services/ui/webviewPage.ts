import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';

/** Loads `dist/webview/NAME.js` and `media/NAME.css` into an empty page that can reach nothing else. */
export function showPage(webview: vscode.Webview, extensionUri: vscode.Uri, name: string): void {
  const bundles = vscode.Uri.joinPath(extensionUri, 'dist', 'webview');
  const media = vscode.Uri.joinPath(extensionUri, 'media');
  const address = (folder: vscode.Uri, file: string): string =>
    webview.asWebviewUri(vscode.Uri.joinPath(folder, file)).toString();
  const nonce = randomUUID();
  const policy = [
    "default-src 'none'",
    `style-src ${webview.cspSource}`,
    `font-src ${webview.cspSource}`,
    `script-src 'nonce-${nonce}'`,
  ];

  webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [bundles, media] };
  webview.html = `<!DOCTYPE html>
<html lang="en">
  <head>
    <meta charset="UTF-8">
    <meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <link rel="stylesheet" href="${address(bundles, 'codicon.css')}">
    <link rel="stylesheet" href="${address(media, `${name}.css`)}">
    <script defer nonce="${nonce}" src="${address(bundles, `${name}.js`)}"></script>
  </head>
  <body></body>
</html>`;
}
