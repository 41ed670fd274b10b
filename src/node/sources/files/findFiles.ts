import { mentionedFiles } from '../../../engine/citations/mentionedFiles';
import { plainLog } from '../../../engine/citations/plainLog';
import type { FileQuery, FoundFile } from '../../packer/packer';
import { globTest } from './globs';

/** Those of `files` that the query means. Throws `Refusal`. */
export function findFiles(files: readonly FoundFile[], query: FileQuery): FoundFile[] {
  if ('globs' in query) {
    const matches = globTest(query.globs);
    return files.filter(({ path }) => matches(path));
  }
  if ('uris' in query) {
    const wanted = new Set(query.uris);
    return files.filter(({ uri }) => wanted.has(uri));
  }
  const byUri = new Map([...files, ...(query.besides ?? [])].map((file) => [file.uri, file]));
  return mentionedFiles(plainLog(query.mentionedIn), [...byUri.values()]);
}
