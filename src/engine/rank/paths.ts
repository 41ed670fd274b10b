import type { CacheSlot } from '../text/document';
import type { Item } from '../text/item';
import { qualifiedKey } from './mentions';
import { nameKey, stemOf, wordsOf } from './words';

export interface PathTerms {
  readonly extension: string;
  /** The stems of its name, which is "user" for `user/index.ts` too, and of its folders. */
  readonly nameStems: readonly string[];
  readonly folderStems: readonly string[];
  /** By `nameKey`. */
  readonly name: string;
  /** By `qualifiedKey`: its name after its folder's, and its folder's after the one above. */
  readonly module: string;
  readonly package: string;
  /** It stands for its folder, as `index.ts` does. */
  readonly isFolderEntry: boolean;
}

const FOLDER_ENTRY = /^(?:index|mod|__init__)$/;

const PATH_TERMS: CacheSlot<PathTerms> = { size: 1 };

export function pathTerms({ path, document }: Item): PathTerms {
  return document.cached(PATH_TERMS, path, () => parsePath(path));
}

function parsePath(path: string): PathTerms {
  const folders = path.split('/');
  const [, base = '', extension = ''] = /^(.+?)(\.[^.]*)?$/s.exec(folders.pop() ?? '') ?? [];
  const isFolderEntry = FOLDER_ENTRY.test(base);
  const [name = base, parent = ''] = (isFolderEntry ? folders : [...folders, base]).slice(-2).reverse();
  const stems = (text: string): string[] => [...new Set(wordsOf(text).map(stemOf))];
  return {
    extension,
    nameStems: stems(name),
    folderStems: stems(folders.join('/')),
    name: nameKey(name),
    module: qualifiedKey(parent, name),
    package: qualifiedKey(folders.at(-2) ?? '', folders.at(-1) ?? ''),
    isFolderEntry,
  };
}
