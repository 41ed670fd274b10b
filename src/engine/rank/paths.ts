import type { Source, TextItem } from '../input/item';
import { roleOf, type Role } from '../input/roles';
import { memoize } from '../memoize';
import type { Mention, Query } from './query';
import { nameKey, stemOf, wordsOf } from './words';

export interface PathFacts {
  readonly path: string;
  readonly role: Role;
  readonly extension: string;
  /** What a file shares with its test: "user" for `user.ts`, `user/index.ts` and `test_user.py`. */
  readonly topic: string;
  /** The stems of the topic, and of the folders. */
  readonly nameStems: readonly string[];
  readonly folderStems: readonly string[];
}

const TEST_AFFIX = /^(?:test|spec)_|(?:[._-](?:test|spec)(?:-d)?|(?<=[a-z])Tests?)$/;
const FOLDER_ENTRY = /^(?:index|mod|__init__)$/;

const known = new WeakMap<Source, PathFacts>();

/** Cached by the source, since items are made anew for each request. */
export function pathFacts({ path, source }: TextItem): PathFacts {
  const cached = known.get(source);
  if (cached?.path === path) return cached;
  const folders = path.split('/');
  const [, base = '', extension = ''] = /^(.+?)(\.[^.]*)?$/s.exec(folders.pop() ?? '') ?? [];
  const own = base.replace(TEST_AFFIX, '');
  const name = FOLDER_ENTRY.test(own) ? (folders.at(-1) ?? own) : own;
  const stems = (text: string): string[] => [...new Set(wordsOf(text).map(stemOf))];
  const facts = {
    path,
    role: roleOf(path),
    extension,
    topic: topicOf(name),
    nameStems: stems(name),
    folderStems: stems(folders.join('/')),
  };
  known.set(source, facts);
  return facts;
}

export function topicOf(name: string): string {
  return nameKey(name).replaceAll('-', '');
}

/** Either may be the longer: a task says `user.ts`, a stack trace `/app/src/user.ts`. */
export function mentionsOf(path: string, query: Query): Mention[] {
  return query.mentions.filter(
    (mention) => endsWithPath(path, mention.path) || endsWithPath(mention.path, path),
  );
}

function endsWithPath(long: string, short: string): boolean {
  return long.endsWith(short) && (long.length === short.length || long.at(-short.length - 1) === '/');
}

const IMPORT = /(?:\bfrom |\bimport |^use |#include |\brequire(?:_relative)?[ (])['"<]?([\w@./:-]{1,200})/gm;

/** The topics of the files that a text imports near its start. */
export const importedTopics = memoize(({ text }: Source): readonly string[] => {
  const targets = [...text.slice(0, 4000).matchAll(IMPORT)].map(([, target = '']) => target);
  return [
    ...new Set(
      targets.flatMap((target) =>
        target
          .split(/[./:]+/)
          .slice(-2)
          .map(topicOf),
      ),
    ),
  ];
});
