import type { Source } from '../../engine/text/item';
import { Mistake } from '../../engine/tools/toolInputError';
import { Content } from '../documents/fileContent';
import { LIMITS } from '../platform/limits';
import type { Repository } from '../platform/repository';
import { blobs } from '../sources/git/blobs';
import { LINK, type Version } from '../sources/git/changes';
import { contentOf } from '../sources/git/versions';

export const NO_TEXT: Source = { text: '' };

/** A file as git stores it, decoded and redacted like one on the disk. */
export async function oldText(repository: Repository, version: Version | undefined): Promise<Source> {
  if (version?.id === undefined) return NO_TEXT;
  for await (const [, blob] of blobs(
    repository,
    version.mode === LINK ? [] : [version.id],
    LIMITS.fileBytes,
  )) {
    const content = 'reason' in blob ? blob : contentOf(version, blob);
    if (content instanceof Content) return (await content.redacted()).source;
  }
  throw new Mistake('There is no diff: the old version is a link, too large, or not text. Use read.');
}
