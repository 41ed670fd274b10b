import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import { plural } from '../../../engine/model/numbers';
import type { EditPlan, PlannedChange } from '../../../node/edits/planEdits';
import { showUntilClosed } from '../../services/ui/input';
import { listed, withoutIcons } from '../../services/ui/wording';
import { keepOutOfProblems } from '../../services/workspace/uncheckedDocuments';

type ChangeItem = vscode.QuickPickItem & { readonly change: PlannedChange };

const SCHEME = 'context-fit-edit';
const TITLE = 'Proposed Edits';
const ICONS = { change: 'diff-modified', create: 'diff-added', delete: 'diff-removed', move: 'diff-renamed' };

/** Shows the changes as diffs, with a list in which to accept them file by file. */
export class Review implements vscode.Disposable {
  private readonly texts = new Map<string, string>();
  private readonly provider = vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: ({ query }) => this.texts.get(query) ?? 'This review has ended.',
  });
  private readonly unchecked = keepOutOfProblems(SCHEME);
  private pick?: vscode.QuickPick<ChangeItem>;
  private last: Promise<unknown> = Promise.resolve();

  /** The accepted changes, or undefined if the user cancels. A review that is still open is cancelled. */
  ask(plan: EditPlan): Promise<readonly PlannedChange[] | undefined> {
    this.pick?.hide();
    const answer = this.last.then(() => this.show(plan));
    this.last = answer.catch(() => undefined);
    return answer;
  }

  dispose(): void {
    this.provider.dispose();
    this.unchecked.dispose();
  }

  private async show({ changes, refused }: EditPlan): Promise<readonly PlannedChange[] | undefined> {
    try {
      const rows = changes.map(({ kind, uri, movedTo, before, after }) => [
        vscode.Uri.parse(movedTo?.uri ?? uri),
        kind === 'create' ? undefined : this.serve(uri, before),
        kind === 'delete' ? undefined : this.serve(movedTo?.uri ?? uri, after),
      ]);
      await vscode.commands.executeCommand('vscode.changes', TITLE, rows);
      const pick = (this.pick = vscode.window.createQuickPick<ChangeItem>());
      const names = listed(refused.map(({ path }) => path || 'an unnamed file'));
      pick.title = `Apply Edits to ${plural(changes.length, 'File')}${refused.length > 0 ? ` (refused: ${names})` : ''}`;
      pick.placeholder = 'Enter applies the ticked files. Escape changes nothing.';
      pick.canSelectMany = pick.ignoreFocusOut = true;
      pick.selectedItems = pick.items = changes.map(itemOf);
      return await showUntilClosed(pick, () => pick.selectedItems.map(({ change }) => change));
    } finally {
      this.pick = undefined;
      const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
      const own = tabs.filter(
        ({ label, input }) => label.startsWith(TITLE) && !(input instanceof vscode.TabInputText),
      );
      await vscode.window.tabGroups.close(own);
      this.texts.clear();
    }
  }

  /** The file's own path gives the text its language. Each gets a new URI, or the editor would show an old text. */
  private serve(uri: string, text: string): vscode.Uri {
    const query = randomUUID();
    this.texts.set(query, text);
    return vscode.Uri.from({ scheme: SCHEME, path: vscode.Uri.parse(uri).path, query });
  }
}

function itemOf(change: PlannedChange): ChangeItem {
  const { kind, path, movedTo, added, removed, writes } = change;
  const remarks = [
    { change: '', create: 'new', delete: 'deleted', move: `moved to ${movedTo?.path}` }[kind],
    `+${added} −${removed}`,
    writes.some(({ isUnsaved }) => isUnsaved) ? 'has unsaved text' : '',
  ];
  const description = withoutIcons(remarks.filter(Boolean).join(' · '));
  return { change, label: withoutIcons(path), description, iconPath: new vscode.ThemeIcon(ICONS[kind]) };
}
