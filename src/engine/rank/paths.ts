import { memoize } from '../model/memoize';
import { folderPrefix, isDirectlyIn } from '../model/uris';
import { nameKey, stemOf, wordsOf } from './words';

export interface PathTerms {
  readonly extension: string;
  /** The stems of its name, which is "user" for `user/index.ts` too. */
  readonly nameStems: readonly string[];
  /** By `nameKey`. */
  readonly name: string;
  /** It stands for its folder, as `index.ts` does. */
  readonly isFolderEntry: boolean;
  readonly folder: FolderTerms;
}

export interface FolderTerms {
  /** Of the whole path. */
  readonly stems: readonly string[];
  /** By `nameKey`: its name, and that of the folder above it. */
  readonly name: string;
  readonly parent: string;
}

const FOLDER_ENTRY = /^(?:index|mod|__init__)$/;

/** For many paths. They share their strings, and the files of one folder that come in turn share its terms. */
export function createPathParser(): (path: string) => PathTerms {
  const [stem, shared] = [memoize(stemOf), memoize((text: string) => text)];
  const stemsOf = (text: string): string[] => distinct(wordsOf(text).map(stem));
  const stemsOfFolder = memoize(stemsOf);
  let [prefix, names] = ['', new Array<string>()];
  let folder: FolderTerms = { stems: [], name: '', parent: '' };
  return (path) => {
    if (!isDirectlyIn(path, prefix)) {
      prefix = folderPrefix(path);
      names = prefix.split('/').slice(0, -1);
      const stems: string[] = [];
      for (const name of names) stems.push(...stemsOfFolder(name));
      folder = {
        stems: distinct(stems),
        name: nameKey(names.at(-1) ?? ''),
        parent: nameKey(names.at(-2) ?? ''),
      };
    }
    const nameStart = prefix.length;
    const dot = path.lastIndexOf('.');
    const nameEnd = dot > nameStart ? dot : path.length;
    const base = path.slice(nameStart, nameEnd);
    const isFolderEntry = FOLDER_ENTRY.test(base);
    const name = isFolderEntry ? (names.at(-1) ?? base) : base;
    return {
      extension: shared(path.slice(nameEnd)),
      nameStems: stemsOf(name),
      name: nameKey(name),
      isFolderEntry,
      folder,
    };
  };
}

function distinct(stems: string[]): string[] {
  return stems.every((stem, at) => stems.indexOf(stem) === at) ? stems : [...new Set(stems)];
}
