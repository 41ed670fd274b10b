import { FileContent } from '../../documents/fileContent';
import type { Skip } from '../../platform/fileSystem';
import type { Repository } from '../../platform/repository';
import { createCheckpoint } from '../../platform/yieldToEventLoop';
import type { LoadRequest, PickTexts } from '../source';
import { SUBMODULE, type Version } from './changes';
import type { VersionReader } from './versionReader';

/** A file that is read from git and not from the disk. */
export interface StoredFile {
  /** Below its pick. */
  readonly uri: string;
  readonly version: Version;
  /** What the rules say of its path. */
  readonly skip?: Skip;
}

const A_SUBMODULE: Skip = { reason: 'special-file', detail: 'a submodule' };

/** The files' texts, less those that would be skipped inside a folder. One that is picked by name is not skipped. */
export async function readStoredFiles(
  files: readonly StoredFile[],
  repository: Repository,
  versions: VersionReader,
  { selection, workspace, skipRules, signal }: LoadRequest,
): Promise<PickTexts> {
  const skipOf = ({ uri, version, skip }: StoredFile): Skip | undefined =>
    version.mode === SUBMODULE ? A_SUBMODULE : selection[uri]?.picked ? undefined : skip;
  const wanted = files.filter((file) => !skipOf(file)).map(({ version }) => ({ version, working: false }));
  const texts = await versions.read(wanted, repository, workspace, createCheckpoint(signal));
  return files.map((file) => {
    const { uri, version } = file;
    const content = skipOf(file) ?? texts.get(version) ?? { reason: 'missing' };
    if (!(content instanceof FileContent)) return [uri, content];
    return [uri, (selection[uri]?.picked ? undefined : content.skipReason(skipRules)) ?? { content }];
  });
}
