import { baseName, parentUri } from '../../../engine/model/uris';
import { type Stamps, stampsOf } from '../../platform/diskStamps';
import type { FileSystem, Skip } from '../../platform/fileSystem';
import { gitSettingsOf, visitIgnoredFolders } from './gitInputs';
import type { GitContext } from './gitRules';

/** Every folder, ignore file and git setting that a listing rests on. Checking their times is far quicker than a walk. */
export class ListingBasis {
  /** For the walk. It notes each URI that is asked about, found or not. */
  readonly fileSystem: FileSystem;
  private readonly startedAt = Date.now();
  private readonly seen = new Set<string>();
  private readonly repositories = new Set<string>();

  constructor(inner: FileSystem) {
    const noted = (uri: string): string => (this.seen.add(uri), uri);
    this.fileSystem = {
      stat: async (uri) => {
        const stat = await inner.stat(noted(uri));
        if (baseName(uri) === '.git') this.repositories.add(parentUri(uri) ?? uri);
        return stat;
      },
      list: (uri) => inner.list(noted(uri)),
      read: (uri) => inner.read(noted(uri)),
      resolve: async (uri) => inner.resolve?.(noted(uri)),
    };
  }

  /** After the walk, given what it skipped. Undefined unless all that it rests on is known, and as the walk saw it. */
  async stamps(
    skipped: readonly (Skip & { readonly uri: string })[],
    { mayRunGit, gitPaths, signal }: Pick<GitContext, 'mayRunGit' | 'gitPaths' | 'signal'>,
  ): Promise<Stamps | undefined> {
    const ignored = skipped
      .filter(({ reason, folder }) => reason === 'ignored' && folder)
      .map(({ uri }) => uri);
    try {
      for (const top of [...this.repositories]) {
        await visitIgnoredFolders(top, ignored, this.fileSystem);
        if (mayRunGit) for (const uri of await gitSettingsOf(top, { gitPaths, signal })) this.seen.add(uri);
      }
    } catch {
      return undefined;
    }
    return stampsOf(this.seen, this.startedAt);
  }
}
