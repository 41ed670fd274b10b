import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import { picksOf } from '../../../engine/selection/picks';
import { addChosen } from '../../services/addPicks';
import { setContextKey } from '../../services/contextKeys';
import type { Fit } from '../../services/liveFit/fit';
import type { FitStatus, LiveFit } from '../../services/liveFit/liveFit';
import type { Store } from '../../services/state/store';
import { describeProgress } from '../../services/ui/wording';
import { droppedUris } from '../../services/workspace/editorUris';
import { PickedRows } from './leaves';
import { withTicks } from './rowEdits';
import { withFiguresFirst } from './rowText';
import { registerDimming, treeItem } from './treeItem';
import { childNodes, idOf, nameOf, topNodes, type TreeNode } from './treeModel';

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
  private readonly contextKeys = new Map<string, unknown>();
  private pickedRows = new PickedRows();
  private readonly parents = new WeakMap<TreeNode, TreeNode>();
  private fit?: Fit;
  private isNarrow = false;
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

  async getChildren(node?: TreeNode): Promise<TreeNode[]> {
    const { sortBy } = this.store.state;
    if (!node) return this.fit ? topNodes(this.fit, sortBy, this.pickedRows) : [];
    const children = node.kind === 'folder' ? await childNodes(node, sortBy) : [];
    for (const child of children) this.parents.set(child, node);
    return children;
  }

  getParent(node: TreeNode): TreeNode | undefined {
    return this.parents.get(node);
  }

  /** Opens the folders down to a file's row, and selects it. The focus stays where it is. */
  async reveal(uri: string): Promise<void> {
    const leadsThere = (node: TreeNode): boolean =>
      node.kind === 'folder' ? node.leaves.some((leaf) => leaf.uri === uri) : node.uri === uri;
    let node = (await this.getChildren()).find(leadsThere);
    while (node?.kind === 'folder') node = (await this.getChildren(node)).find(leadsThere);
    if (node) await this.view.reveal(node, { select: true, focus: false });
  }

  /** A tree cannot measure itself, so the Budget view, which shares the side bar, says when that is narrow. */
  setNarrow(isNarrow: boolean): void {
    if (isNarrow === this.isNarrow) return;
    this.isNarrow = isNarrow;
    this.changed.fire(undefined);
  }

  getTreeItem(node: TreeNode): vscode.TreeItem {
    if (!this.fit) return new vscode.TreeItem('');
    const item = treeItem(node, this.fit, picksOf(this.fit.request.selection));
    return this.isNarrow
      ? Object.assign(item, withFiguresFirst(nameOf(node), String(item.description)))
      : item;
  }

  async handleDrop(_target: TreeNode | undefined, data: vscode.DataTransfer): Promise<void> {
    const uris = droppedUris((await data.get(URI_LIST)?.asString()) ?? '');
    if (uris.length > 0) addChosen(this.store, uris);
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

  private show(status: FitStatus): void {
    const { counting, slow = false, cancelled = false, progress } = status;
    this.showRows(status.partial ?? status.fit);
    const message = messageFor(status);
    // Setting the message counts as a change of the tree, after which the editor would delay the rows by 200 ms.
    if ((this.view.message || undefined) !== message) this.view.message = message;
    // Progress goes in the description: a message that comes and goes would move the rows under the pointer.
    this.view.description = progress && describeProgress(progress);
    // Figures say more than a moving bar, whose drawing can take a fifth of a core from the count.
    this.showBusy(counting && !progress);
    this.setContext('countIsSlow', slow);
    this.setContext('countIsCancelled', cancelled);
  }

  private showRows(fit: Fit | undefined): void {
    if (fit === this.fit) return;
    // The editor drops a click that comes while it redraws, so a count that changes no row must cause no redraw.
    const before = this.fit;
    this.fit = fit;
    if (!fit) this.pickedRows = new PickedRows();
    if (!hasSameRows(before, fit)) this.changed.fire(undefined);
  }

  private showBusy(isBusy: boolean): void {
    if (!isBusy) {
      this.endProgress?.();
      this.endProgress = undefined;
    } else if (!this.endProgress) {
      const counted = new Promise<void>((resolve) => (this.endProgress = resolve));
      void vscode.window.withProgress({ location: { viewId: VIEW_ID } }, () => counted);
    }
  }

  private setMenuContext(): void {
    const { sortBy, selection } = this.store.state;
    this.setContext('sortBy', sortBy);
    const hasPicks = picksOf(selection).size > 0;
    this.setContext('hasPicks', hasPicks);
    // Not the negation of the other key, which would show the welcome text until that is set.
    this.setContext('isEmpty', !hasPicks);
  }

  private setContext(key: string, value: unknown): void {
    if (this.contextKeys.get(key) === value) return;
    this.contextKeys.set(key, value);
    setContextKey(key, value);
  }
}

/** A partial fit is never compared: some of its rows are always new. */
function hasSameRows(a: Fit | undefined, b: Fit | undefined): boolean {
  return !!a && !!b && !a.pending && !b.pending && isDeepStrictEqual(rowInputs(a), rowInputs(b));
}

function rowInputs({ request, report, unticked, problem }: Fit): unknown {
  return [request.settings, request.workspace.roots, problem, report, unticked, request.selection];
}

function messageFor({ fit, partial, counting, cancelled, failure }: FitStatus): string | undefined {
  if (failure !== undefined) return 'Counting failed. The Budget view says why.';
  if (cancelled) return 'Counting was cancelled, so figures are missing or out of date.';
  if (partial) return undefined;
  if (fit?.problem?.kind === 'bad-source') return fit.problem.message;
  // A message also hides the welcome buttons, which would be wrong while the first count runs.
  return counting && !fit ? 'Counting tokens…' : undefined;
}
