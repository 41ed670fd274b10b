import { join } from 'node:path';
import * as vscode from 'vscode';
import { originFolders } from '../../../engine/selection/picks';
import type { Services } from '../../services/services';
import { Watchers, watchFiles } from '../../services/workspace/editorFileSystem';
import { repositoryAt } from '../../services/workspace/editorUris';

/**
 * Refreshes diffs and logs after a commit, staging or a moved ref. Git's folder may lie outside the workspace,
 * as for a subfolder or a worktree, so it gets watchers of its own while there are such picks.
 */
export function watchRepositories({ packer, store, live, log }: Services): vscode.Disposable {
  const watchers = new Watchers((folder) => {
    const started = watch(folder).catch((error: unknown) => {
      // The pack reports that git cannot answer.
      log.debug('A repository is not watched.', error);
      return [];
    });
    return new vscode.Disposable(() => started.then((all) => void vscode.Disposable.from(...all).dispose()));
  });

  async function watch(folder: string): Promise<vscode.Disposable[]> {
    const repository = await repositoryAt(folder);
    const { own, common } = await repository.gitFolders();
    const patterns = [
      new vscode.RelativePattern(own, '{HEAD,index}'),
      new vscode.RelativePattern(common, '{packed-refs,reftable/tables.list}'),
      new vscode.RelativePattern(join(common, 'refs'), '**/*'),
    ];
    return patterns.map((pattern) =>
      watchFiles(pattern, () => {
        packer.notify([{ uri: `${folder}/.git`, kind: 'changed' }]);
        live.refreshSoon();
      }),
    );
  }

  // A saved set's folder counts too, as the set may hold a diff.
  const update = (): void =>
    watchers.keepOnly(vscode.workspace.isTrusted ? originFolders(store.state.selection) : []);
  update();
  return vscode.Disposable.from(
    watchers,
    store.onDidChange(({ selection }) => selection && update()),
    vscode.workspace.onDidGrantWorkspaceTrust(update),
  );
}
