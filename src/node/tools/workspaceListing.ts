import { roleOf } from '../../engine/languages/roles';
import { pickedUris } from '../../engine/selection/picks';
import { areCurrent, hasFineTimes, type Stamps, stampsOf } from '../platform/diskStamps';
import { FileLoader } from '../sources/files/fileLoader';
import { ListingBasis } from '../sources/files/listingBasis';
import type { ResolvedSelection, WantedFile } from '../sources/files/resolvedSelection';
import { secretValuesAt } from '../sources/sharedSecrets';
import type { Input, SourceServices, Workspace } from '../sources/source';

interface Kept<T> {
  readonly value: T;
  /** All that it depends on, besides the disk. */
  readonly key: string;
  readonly stamps: Stamps | undefined;
}

const MAX_SECRET_SOURCES = 1_000;
const SETTINGS_PATH = /(?:^|\/)\.[^/]*$|(?:\.env|config|settings|secret|credential|compose)[^/]*$/i;

/**
 * The workspace's files, kept from one tool call to the next. No file event is relied on: each use checks what the
 * list rests on.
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
    if (this.files?.key === key && areCurrent(this.files.stamps)) return this.files.value;

    const basis = new ListingBasis(this.services.fileSystem);
    const loader = new FileLoader({ ...this.services, fileSystem: basis.fileSystem });
    const value = await loader.resolve(input, { fresh: true, signal });
    const stamps = pickedUris(selection).every((uri) => uri in unsaved || hasFineTimes(uri))
      ? await basis.stamps(value.skipped, { mayRunGit: trusted, gitPaths, signal })
      : undefined;
    this.files = { value, key, stamps };
    return value;
  }

  /** The secrets to hide in any file. A call for one file must not read a huge workspace, so only some are searched. */
  async secretValues(files: ResolvedSelection, workspace: Workspace): Promise<string[]> {
    const { secrets } = this;
    const key = JSON.stringify(workspace.unsaved);
    if (secrets?.of === files && secrets.key === key && areCurrent(secrets.stamps)) return secrets.value;
    const startedAt = Date.now();
    const sources = likeliestToHoldSecrets(files.wanted);
    const value = await secretValuesAt(sources, workspace, this.services.store);
    const stored = sources.map(({ uri }) => uri).filter((uri) => !(uri in workspace.unsaved));
    this.secrets = { value, key, of: files, stamps: stampsOf(stored, startedAt) };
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
