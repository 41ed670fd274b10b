import type { Source } from '../../engine/input/item';
import { Mistake } from '../../engine/tools/mistake';
import { blobs } from '../git/blobs';
import { LINK, type Version } from '../git/changes';
import type { Repository } from '../git/repository';
import { contentOf } from '../git/versions';
import { LIMITS } from '../limits';
import { Content } from '../read/content';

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
