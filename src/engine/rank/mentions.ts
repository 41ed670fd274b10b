import { citationsIn, hasExtension, isInDependency } from '../citations/citations';
import type { TaskLine } from './taskLines';
import { nameKey } from './words';

/** A file that the task names, perhaps with a line as in a stack trace. */
export interface Mention {
  readonly path: string;
  /** 0-based. */
  readonly line?: number;
  /** For a file that is named by what it is, as in "the readme": matches its path. */
  readonly pattern?: RegExp;
  /** It is in an installed package. That may be a copy of this project, in another version and with other lines. */
  readonly isInstalled?: true;
}

/** One line of a stack trace. */
export interface Frame {
  readonly text: string;
  /** 1 for the innermost, and less for each one further out. */
  readonly weight: number;
}

const MAX_MENTIONS = 50;
const MAX_QUALIFIED_NAMES = 2_000;
export const CHANGELOG =
  /(?:^|\/)(?:change-?log|changes|history|news|release[-_]?notes)(?:\.(?:md|rst|txt|adoc))?$/i;
/** Files that people name by what they are: the words, and the paths. */
const WELL_KNOWN_FILES: readonly (readonly [RegExp, RegExp])[] = [
  [/\b(?:change ?log|release notes)\b(?!\.\w)/i, CHANGELOG],
  [/\bman ?pages?\b/i, /[a-z]\.[1-8](?:\.(?:in|md|adoc|ronn|scd))?$/],
  ...['readme', 'contributing', 'dockerfile', 'makefile'].map(
    (name) =>
      [
        new RegExp(String.raw`\b${name}\b(?!\.\w)`, 'i'),
        new RegExp(String.raw`(?:^|/)${name}(?:\.\w+)?$`, 'i'),
      ] as const,
  ),
];
const IN_PACKAGE_FOLDER =
  /^.*(?:site-packages|dist-packages|node_modules)\/(?:[^/]+\.egg\/)?(.+\/.+)$|@v\d[^/]*\/(.+\.go)$/;
const DART_PACKAGE = /^package:(?!flutter)\w+\//;
/** These languages need no folder for each part of a package's name. */
const JVM_PACKAGE = /^[\w/]+\/(?=\w+\.(?:kt|scala|groovy)$)/;
const FRAME = /[\w-]\.[a-z]{1,4}(?:", line |:\d|\(\d| in )/;
const INNERMOST_LAST = /^\s*File \S|most recent call last/;

/** Those with a line first. */
export function mentionsIn(lines: readonly TaskLine[]): Mention[] {
  const found = new Map<string, Mention>();
  const text = lines.map((line) => line.text).join('\n');
  for (const { path: written, before, ranges, line: cited = ranges?.[0]?.[0] } of citationsIn(
    text,
    hasExtension,
  )) {
    const path = written.replace(DART_PACKAGE, 'lib/');
    const line = cited && cited - 1;
    const installed = IN_PACKAGE_FOLDER.exec(path)?.slice(1).find(Boolean);
    const local = (before.startsWith('at ') ? path.replace(JVM_PACKAGE, '') : path).replace(
      /^(?:\.{1,2}\/)+/,
      '',
    );
    if (installed) found.set(`${path}:${line}`, { path: installed, line, isInstalled: true });
    else if (!isInDependency(path)) found.set(`${path}:${line}`, { path: local, line });
  }
  const order = ({ line, isInstalled }: Mention): number =>
    line === undefined ? 2 : Number(isInstalled ?? 0);

  return [
    ...[...found.values()].sort((a, b) => order(a) - order(b)).slice(0, MAX_MENTIONS),
    ...WELL_KNOWN_FILES.flatMap(
      ([words, pattern]) => words.exec(lines[0]?.text ?? '')?.map((path) => ({ path, pattern })) ?? [],
    ),
  ];
}

/** Either path may be the longer: a task says `user.ts`, a stack trace `/app/src/user.ts`. */
export function mentionsOf(path: string, mentions: readonly Mention[]): readonly Mention[] {
  if (mentions.length === 0) return mentions;
  return mentions.filter((mention) =>
    mention.pattern
      ? mention.pattern.test(path)
      : endsWithPath(path, mention.path) || (!mention.isInstalled && endsWithPath(mention.path, path)),
  );
}

function endsWithPath(long: string, short: string): boolean {
  return long.endsWith(short) && (long.length === short.length || long.at(-short.length - 1) === '/');
}

export function framesIn(lines: readonly TaskLine[]): Frame[] {
  const frames = lines.map(({ text }) => text).filter((text) => FRAME.test(text));
  if (lines.some(({ text }) => INNERMOST_LAST.test(text))) frames.reverse();
  return frames.slice(0, 2 * MAX_MENTIONS).map((text, depth) => ({ text, weight: 1 / (1 + depth / 2) }));
}

/** Every two neighbours of a name such as `db.models.Query`, `sync::watch` or `User#save`, by `qualifiedKey`. */
export function qualifiedNamesIn(lines: readonly TaskLine[]): Set<string> {
  const pairs = lines.flatMap(({ text }) => [
    ...text.matchAll(/\b(\w+)(?:\(\))?(?:[./#\\]|::|->| import )(?=(\w+))/g),
  ]);
  return new Set(
    pairs.slice(0, MAX_QUALIFIED_NAMES).map(([, outer = '', inner = '']) => qualifiedKey(outer, inner)),
  );
}

export function qualifiedKey(outer: string, inner: string): string {
  return nameKey(`${outer}.${inner}`);
}
