import type { CacheSlot } from '../text/document';
import type { Item } from '../text/item';
import type { Mention, Query } from './query';
import { stemOf, wordsOf } from './words';

export interface PathTerms {
  readonly extension: string;
  /** The stems of its name, which is "user" for `user/index.ts` too, and of its folders. */
  readonly nameStems: readonly string[];
  readonly folderStems: readonly string[];
}

const FOLDER_ENTRY = /^(?:index|mod|__init__)$/;

const PATH_TERMS: CacheSlot<PathTerms> = { size: 1 };

export function pathTerms({ path, document }: Item): PathTerms {
  return document.cached(PATH_TERMS, path, () => parsePath(path));
}

function parsePath(path: string): PathTerms {
  const folders = path.split('/');
  const [, base = '', extension = ''] = /^(.+?)(\.[^.]*)?$/s.exec(folders.pop() ?? '') ?? [];
  const name = FOLDER_ENTRY.test(base) ? (folders.at(-1) ?? base) : base;
  const stems = (text: string): string[] => [...new Set(wordsOf(text).map(stemOf))];
  return { extension, nameStems: stems(name), folderStems: stems(folders.join('/')) };
}

/** Either may be the longer: a task says `user.ts`, a stack trace `/app/src/user.ts`. */
export function mentionsOf(path: string, query: Query): Mention[] {
  return query.mentions.filter((mention) =>
    mention.isBare
      ? endsWithPath(path.toLowerCase().replace(/\.\w+$/, ''), mention.path)
      : endsWithPath(path, mention.path) || endsWithPath(mention.path, path),
  );
}

function endsWithPath(long: string, short: string): boolean {
  return long.endsWith(short) && (long.length === short.length || long.at(-short.length - 1) === '/');
}
