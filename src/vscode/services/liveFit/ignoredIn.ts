import { childUri } from '../../../engine/model/uris';
import { type GitOptions, Repository } from '../../../node/platform/repository';

const LIST_IGNORED = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];

/** The URIs of ignored files, and of ignored folders that hold nothing tracked. None, if git cannot answer. */
export async function ignoredIn(folder: string, options: GitOptions): Promise<ReadonlySet<string>> {
  const listing = await Repository.open(folder, options)
    .then((repository) => repository.run(LIST_IGNORED))
    .catch(() => '');
  const paths = listing.split('\0').filter(Boolean);
  // Git also names a folder that merely holds only ignored files for now, and then those files.
  const ignored = paths.filter((path, at) => !(path.endsWith('/') && paths[at + 1]?.startsWith(path)));
  return new Set(ignored.map((path) => path.split('/').filter(Boolean).reduce(childUri, folder)));
}
