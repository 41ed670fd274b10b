import * as vscode from 'vscode';
import { type FromChatPanel, isPanelMessage, type ToChatPanel } from '../../../webview/chatMessages';
import type { Services } from '../../services/services';
import { showPage } from '../../services/ui/webviewPage';

const VIEW_TYPE = 'contextFit.chat';

/** The one chat tab. It holds no state, so closing it loses nothing. */
export class ChatPanel implements vscode.Disposable {
  private readonly serializer: vscode.Disposable;
  private panel?: vscode.WebviewPanel;

  constructor(
    private readonly services: Services,
    private readonly onMessage: (message: FromChatPanel) => unknown,
    private readonly onVisibilityChange: () => void,
  ) {
    this.serializer = vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
      deserializeWebviewPanel: (panel) => Promise.resolve(this.attach(panel)),
    });
  }

  get visible(): boolean {
    return this.panel?.visible ?? false;
  }

  reveal(): void {
    if (this.panel) return this.panel.reveal();
    const { Active, Beside } = vscode.ViewColumn;
    const column = vscode.window.tabGroups.activeTabGroup.tabs.length > 0 ? Beside : Active;
    const options = { enableFindWidget: true, retainContextWhenHidden: true };
    this.attach(vscode.window.createWebviewPanel(VIEW_TYPE, 'Context Fit Chat', column, options));
  }

  post(message: ToChatPanel): void {
    void this.panel?.webview.postMessage(message);
  }

  /** Leaves the tab open, so that the editor restores it after a reload. */
  dispose(): void {
    this.serializer.dispose();
  }

  private attach(panel: vscode.WebviewPanel): void {
    const { context, log } = this.services;
    // The editor restores a tab only when it is first shown, which may be after another was opened.
    this.panel?.dispose();
    this.panel = panel;
    panel.iconPath = vscode.Uri.joinPath(context.extensionUri, 'media', 'icon.png');
    panel.onDidDispose(() => {
      if (this.panel === panel) this.panel = undefined;
      this.onVisibilityChange();
    });
    let { visible } = panel;
    panel.onDidChangeViewState(() => {
      if (visible !== panel.visible) this.onVisibilityChange();
      visible = panel.visible;
    });
    panel.webview.onDidReceiveMessage((message: unknown) => {
      if (isPanelMessage(message)) this.onMessage(message);
      else log.warn('The chat panel posted a message that is not allowed, and it was ignored.');
    });
    showPage(panel.webview, context.extensionUri, 'chat');
  }
}
