import { FileContent } from '../../documents/fileContent';
import type { Skip } from '../../platform/fileSystem';
import type { Repository } from '../../platform/repository';
import { createCheckpoint } from '../../platform/yieldToEventLoop';
import type { LoadRequest, PickTexts, SourceServices } from '../source';
import { SUBMODULE, type Version } from './changes';
import type { VersionReader } from './versionReader';

/** A file that is read from git and not from the disk. */
export interface StoredFile {
  /** Below its pick. */
  readonly uri: string;
  readonly version: Version;
  /** What the rules say of its path. */
  readonly skip?: Skip;
  /** Whether the address or a glob names it, which makes a PDF, Word or Excel file text. */
  readonly isNamed?: boolean;
}

const A_SUBMODULE: Skip = { reason: 'special-file', detail: 'a submodule' };

/** The files' texts, less those that would be skipped inside a folder. One that is picked by name is not skipped. */
export async function readStoredFiles(
  files: readonly StoredFile[],
  repository: Repository,
  versions: VersionReader,
  { selection, workspace, skipRules, signal }: LoadRequest,
  { extractor }: SourceServices,
): Promise<PickTexts> {
  const skipOf = ({ uri, version, skip }: StoredFile): Skip | undefined =>
    version.mode === SUBMODULE ? A_SUBMODULE : selection[uri]?.picked ? undefined : skip;
  const wanted = files.filter((file) => !skipOf(file)).map(({ version }) => ({ version, working: false }));
  const texts = await versions.read(wanted, repository, workspace, createCheckpoint(signal));
  const extract = extractor?.forRequest(signal);
  const results: PickTexts[number][] = [];
  for (const file of files) {
    const { uri, version, isNamed = false } = file;
    const { id = '' } = version;
    const isPicked = selection[uri]?.picked === true;
    const stored = skipOf(file) ?? texts.get(version) ?? { reason: 'missing' };
    const source = { stamp: id, read: () => repository.bytes(['cat-file', 'blob', id]) };
    const content = (await extract?.(uri, stored, isPicked || isNamed, source)) ?? stored;
    if (!(content instanceof FileContent)) results.push([uri, content]);
    else results.push([uri, (isPicked ? undefined : content.skipReason(skipRules)) ?? { content }]);
  }
  return results;
}
