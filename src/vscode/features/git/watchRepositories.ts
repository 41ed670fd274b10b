import { join } from 'node:path';
import * as vscode from 'vscode';
import { originFolders } from '../../../engine/selection/picks';
import { Repository } from '../../../node/platform/repository';
import type { Core } from '../../feature';

/**
 * Has diffs and logs made anew after a commit, staging or a moved ref. Git's folder may lie outside the
 * workspace, as for a subfolder or a worktree, so it gets watchers of its own while there are such picks.
 */
export function watchRepositories({ packer, store, live, log }: Core): vscode.Disposable {
  const watching = new Map<string, vscode.Disposable[]>();

  async function watch(folder: string, watchers: vscode.Disposable[]): Promise<void> {
    const repository = await Repository.open(folder, { trusted: vscode.workspace.isTrusted });
    const { own, common } = await repository.gitFolders();
    if (watching.get(folder) !== watchers) return;
    const onChange = (): void => {
      packer.notify([{ uri: `${folder}/.git`, kind: 'changed' }]);
      live.refreshSoon();
    };
    const places = [
      [own, '{HEAD,index}'],
      [common, '{packed-refs,reftable/tables.list}'],
      [join(common, 'refs'), '**/*'],
    ] as const;
    for (const [base, glob] of places) {
      const watcher = vscode.workspace.createFileSystemWatcher(new vscode.RelativePattern(base, glob));
      for (const event of [watcher.onDidCreate, watcher.onDidChange, watcher.onDidDelete]) event(onChange);
      watchers.push(watcher);
    }
  }

  function keepWatching(folders: ReadonlySet<string>): void {
    for (const [folder, watchers] of watching) {
      if (folders.has(folder)) continue;
      vscode.Disposable.from(...watchers).dispose();
      watching.delete(folder);
    }
    for (const folder of folders) {
      if (watching.has(folder) || !vscode.workspace.isTrusted) continue;
      const watchers: vscode.Disposable[] = [];
      watching.set(folder, watchers);
      // Where git cannot answer, the pack says so itself.
      watch(folder, watchers).catch((error: unknown) => log.debug('A repository is not watched.', error));
    }
  }

  // A saved set's folder counts too, as the set may hold a diff.
  const update = (): void => keepWatching(new Set(originFolders(store.state.selection)));
  update();
  return vscode.Disposable.from(
    store.onDidChange(({ selection }) => {
      if (selection) update();
    }),
    vscode.workspace.onDidGrantWorkspaceTrust(update),
    new vscode.Disposable(() => keepWatching(new Set())),
  );
}
