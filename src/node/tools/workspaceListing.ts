import { roleOf } from '../../engine/languages/roles';
import { baseName, parentUri } from '../../engine/model/uris';
import { pickedUris } from '../../engine/selection/picks';
import type { FileSystem } from '../platform/fileSystem';
import { FileLoader } from '../sources/files/fileLoader';
import type { ResolvedSelection, WantedFile } from '../sources/files/resolvedSelection';
import { secretValuesAt } from '../sources/sharedSecrets';
import type { Input, SourceServices, Workspace } from '../sources/source';
import { hasFineTimes, stampsOf } from './diskStamps';
import { gitSettingsOf, visitIgnoredFolders } from './gitInputs';

interface Kept<T> {
  readonly value: T;
  /** All that it depends on, besides the disk. */
  readonly key: string;
  readonly isCurrent: () => boolean;
}

const MAX_SECRET_SOURCES = 1_000;
const SETTINGS_PATH = /(?:^|\/)\.[^/]*$|(?:\.env|config|settings|secret|credential|compose)[^/]*$/i;

/**
 * The workspace's files, kept from one tool call to the next. No file event is relied on: each use checks the times of
 * every folder, ignore file and git setting that the list rests on, which is far quicker than a walk.
 */
export class WorkspaceListing {
  private files?: Kept<ResolvedSelection>;
  private secrets?: Kept<string[]> & { readonly of: ResolvedSelection };

  constructor(private readonly services: SourceServices) {}

  async of(input: Input, signal?: AbortSignal): Promise<ResolvedSelection> {
    const { selection, skipRules, workspace } = input;
    const { roots, trusted, gitPaths, encodings, unsaved } = workspace;
    const key = JSON.stringify([
      selection,
      skipRules,
      roots,
      trusted,
      gitPaths,
      encodings,
      Object.keys(unsaved),
    ]);
    if (this.files?.key === key && this.files.isCurrent()) return this.files.value;

    const startedAt = Date.now();
    const seen = new Set<string>();
    const repositories = new Set<string>();
    const fileSystem = recording(this.services.fileSystem, seen, repositories);
    const value = await new FileLoader({ ...this.services, fileSystem }).resolve(input, {
      fresh: true,
      signal,
    });
    let isCurrent = (): boolean => false;
    try {
      if (pickedUris(selection).every((uri) => uri in unsaved || hasFineTimes(uri))) {
        const ignored = value.skipped
          .filter(({ reason, folder }) => reason === 'ignored' && folder)
          .map(({ uri }) => uri);
        for (const top of [...repositories]) {
          await visitIgnoredFolders(top, ignored, fileSystem);
          if (trusted) for (const uri of await gitSettingsOf(top, { gitPaths, signal })) seen.add(uri);
        }
        isCurrent = stampsOf(seen, startedAt);
      }
    } catch {
      // The list holds for this call. Without knowing all that it rests on, the next call walks again.
    }
    this.files = { value, key, isCurrent };
    return value;
  }

  /** The secrets to hide in any file. A call for one file must not read a huge workspace, so only some are searched. */
  async secretValues(files: ResolvedSelection, workspace: Workspace): Promise<string[]> {
    const { secrets } = this;
    const key = JSON.stringify(workspace.unsaved);
    if (secrets?.of === files && secrets.key === key && secrets.isCurrent()) return secrets.value;
    const startedAt = Date.now();
    const sources = likeliestToHoldSecrets(files.wanted);
    const value = await secretValuesAt(sources, workspace, this.services.store);
    const stored = sources.map(({ uri }) => uri).filter((uri) => !(uri in workspace.unsaved));
    this.secrets = { value, key, of: files, isCurrent: stampsOf(stored, startedAt) };
    return value;
  }
}

/** Settings come first, and files near the root. */
function likeliestToHoldSecrets(files: readonly WantedFile[]): WantedFile[] {
  const rankOf = (path: string): number =>
    path.split('/').length + (SETTINGS_PATH.test(path) ? 0 : roleOf(path) === 'other' ? 100 : 200);
  return files
    .map((file) => ({ file, rank: rankOf(file.path) }))
    .sort((a, b) => a.rank - b.rank)
    .slice(0, MAX_SECRET_SOURCES)
    .map(({ file }) => file);
}

/** Adds each URI that is asked about to `seen`, found or not, and each folder that has a `.git` to `repositories`. */
function recording(inner: FileSystem, seen: Set<string>, repositories: Set<string>): FileSystem {
  const noted = (uri: string): string => (seen.add(uri), uri);
  return {
    async stat(uri) {
      const stat = await inner.stat(noted(uri));
      if (baseName(uri) === '.git') repositories.add(parentUri(uri) ?? uri);
      return stat;
    },
    list: (uri) => inner.list(noted(uri)),
    read: (uri) => inner.read(noted(uri)),
    resolve: async (uri) => inner.resolve?.(noted(uri)),
  };
}
