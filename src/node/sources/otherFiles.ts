import { type Folder, folderTree, type NamedFile } from '../../engine/map/folderTree';
import { isOriginUri } from '../../engine/selection/origin';
import type { Rule } from '../../engine/selection/selection';
import type { FileChange } from '../platform/fileSystem';
import { PackError } from '../platform/packError';
import { SelectionLoader } from './selectionLoader';
import { withSetMembers } from './sets/openSets';
import type { Input, LoadRequest, SourceServices } from './source';

/** Lists the workspace's files that are not selected, less all that is ignored, unticked or removed. None is read. */
export class OtherFiles {
  private readonly loader: SelectionLoader;
  private last?: { readonly listed: object; readonly tree: Folder<NamedFile> };

  constructor(private readonly services: SourceServices) {
    this.loader = new SelectionLoader(services);
  }

  /** Undefined, with a notice, if the workspace cannot be listed. */
  async treeFor(
    input: Input,
    { fresh, signal }: Pick<LoadRequest, 'fresh' | 'signal'>,
    onNotice: (notice: string) => void,
  ): Promise<Folder<NamedFile> | undefined> {
    try {
      // What is picked has its place in the pack's own map, so here it counts as unticked.
      const selection: Record<string, Rule> = {};
      const rules = Object.entries(await withSetMembers(input, this.services.fileSystem));
      for (const [uri, { picked, state = 'ticked' }] of rules) {
        if (isOriginUri(uri) || (!picked && state === 'ticked')) continue;
        selection[uri] = { state: state === 'ticked' ? 'unticked' : state };
      }
      for (const { uri } of input.workspace.roots) selection[uri] = { ...selection[uri], picked: true };
      const listed = await this.loader.resolveFiles({ ...input, selection }, signal, fresh);
      if (this.last?.listed !== listed) this.last = { listed, tree: folderTree(listed.wanted) };
      return this.last.tree;
    } catch (error) {
      if (!(error instanceof PackError)) throw error;
      const cause = error.kind === 'over-limit' ? 'It has too many files or levels.' : error.message;
      onNotice(`The rest of the workspace is not in the map. ${cause}`);
      return undefined;
    }
  }

  notify(changes: readonly FileChange[]): void {
    this.loader.notify(changes);
  }
}
