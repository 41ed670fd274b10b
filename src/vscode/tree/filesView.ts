import * as vscode from 'vscode';
import { add, pickedUris } from '../../engine/selection/selection';
import type { Fit, FitStatus, LiveFit } from '../liveFit';
import type { Store } from '../state/store';
import { droppedUris } from '../workspace/sources';
import { registerDimming } from './dimming';
import { withTicks } from './rowEdits';
import { treeItem } from './treeItem';
import { childNodes, idOf, topNodes, type TreeNode } from './treeModel';

const VIEW_ID = 'contextFit.files';
const URI_LIST = 'text/uri-list';

/** The Files tree: the latest report, with checkboxes. It also takes drops. */
export class FilesView
  implements vscode.TreeDataProvider<TreeNode>, vscode.TreeDragAndDropController<TreeNode>, vscode.Disposable
{
  private readonly changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  readonly dropMimeTypes = [URI_LIST];
  readonly dragMimeTypes = [];
  private readonly view: vscode.TreeView<TreeNode>;
  private readonly subscriptions: vscode.Disposable;
  private fit?: Fit;
  private picks: ReadonlySet<string> = new Set();
  private endProgress?: () => void;

  constructor(
    private readonly store: Store,
    live: LiveFit,
  ) {
    this.view = vscode.window.createTreeView(VIEW_ID, {
      treeDataProvider: this,
      dragAndDropController: this,
      canSelectMany: true,
      manageCheckboxStateManually: true,
      showCollapseAll: true,
    });
    this.subscriptions = vscode.Disposable.from(
      this.view,
      this.changed,
      registerDimming(),
      this.view.onDidChangeCheckboxState(({ items }) => {
        for (const [node, state] of items) this.tick(node, state === vscode.TreeItemCheckboxState.Checked);
      }),
      live.onDidChange((status) => this.show(status)),
      store.onDidChange(({ sortBy }) => {
        this.setMenuContext();
        if (sortBy) this.changed.fire(undefined);
      }),
    );
    this.setMenuContext();
    this.show(live.status);
  }

  /** The rows that an action on `node` is meant for: all selected rows, if it is among them or absent. */
  targets(node?: TreeNode): readonly TreeNode[] {
    const { selection } = this.view;
    return !node || selection.some((other) => idOf(other) === idOf(node)) ? selection : [node];
  }

  getChildren(node?: TreeNode): TreeNode[] {
    const { sortBy } = this.store.state;
    if (node) return node.kind === 'folder' ? childNodes(node, sortBy) : [];
    return this.fit ? topNodes(this.fit, sortBy) : [];
  }

  getTreeItem(node: TreeNode): vscode.TreeItem {
    return this.fit ? treeItem(node, this.fit, this.picks) : new vscode.TreeItem('');
  }

  async handleDrop(_target: TreeNode | undefined, data: vscode.DataTransfer): Promise<void> {
    const uris = droppedUris((await data.get(URI_LIST)?.asString()) ?? '');
    if (uris.length > 0) this.store.editSelection((selection) => add(selection, uris));
  }

  dispose(): void {
    this.endProgress?.();
    this.subscriptions.dispose();
  }

  private tick(node: TreeNode, ticked: boolean): void {
    this.store.editSelection((selection) =>
      withTicks(selection, this.targets(node), ticked, this.fit?.unticked ?? []),
    );
  }

  private show({ fit, counting, failure }: FitStatus): void {
    // A message also hides the welcome buttons, which would be wrong while the first count runs.
    const waiting = counting && !fit ? 'Counting tokens…' : undefined;
    const badSource = fit?.problem?.kind === 'bad-source' ? fit.problem.message : undefined;
    this.view.message =
      failure === undefined ? (badSource ?? waiting) : 'Counting failed. The Budget view says why.';
    this.showProgress(counting);
    if (fit === this.fit) return;
    this.fit = fit;
    this.picks = new Set(fit ? pickedUris(fit.request.selection) : []);
    this.changed.fire(undefined);
  }

  private showProgress(counting: boolean): void {
    if (!counting) {
      this.endProgress?.();
      this.endProgress = undefined;
    } else if (!this.endProgress) {
      const counted = new Promise<void>((resolve) => (this.endProgress = resolve));
      void vscode.window.withProgress({ location: { viewId: VIEW_ID } }, () => counted);
    }
  }

  private setMenuContext(): void {
    const { sortBy, selection } = this.store.state;
    void vscode.commands.executeCommand('setContext', 'contextFit.sortBy', sortBy);
    void vscode.commands.executeCommand(
      'setContext',
      'contextFit.hasPicks',
      pickedUris(selection).length > 0,
    );
  }
}
