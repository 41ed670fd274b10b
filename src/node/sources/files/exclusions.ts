// The user's own patterns, from `--exclude`, the setting and `.contextfitignore`. They have git's syntax, and may also
// be written as the paths that a shell or "Copy Path" gives.
import { posix } from 'node:path';
import { isOnDisk, pathOfUri } from '../../platform/disk';

/** A pattern that was probably not meant as git reads it. */
export interface DoubtfulPattern {
  readonly pattern: string;
  /** The name of its ignore file, if it has one. */
  readonly file?: string;
  readonly cause: string;
}

/** The gitignore patterns that a line may mean in `folder`, git's own reading first. All of them apply. */
export function readingsOf(line: string, folder: string): string[] {
  const trimmed = line.trim();
  if (trimmed === '' || trimmed.startsWith('#')) return [line];
  // `echo "private/" >> …` in cmd.exe writes the quotes.
  const [, sign = '', body = ''] = /^(!?)([^]*)$/.exec(trimmed.replace(/^(["'])(.+)\1$/, '$2')) ?? [];
  // Git's escapes stay: "\ ", a leading "\#" or "\!", and brackets that are both escaped.
  const slashed = body.replace(/\\\[[^\\/]*\\\]|^\\[#!]|\\ |(\\)/g, (escape, separator) =>
    separator ? '/' : escape,
  );
  const paths = [slashed, ...below(folder, slashed)].map(anchored);
  // Brackets are common in real names, such as app/[id].
  const literal = paths.map(withLiteralBrackets);
  return [...new Set([line, ...[...paths, ...literal].map((path) => sign + path)])];
}

export function withLiteralBrackets(path: string): string {
  return path.replace(/(?<!\\)[[\]]/g, '\\$&');
}

function anchored(path: string): string {
  const normal = posix.normalize(path);
  const isFromHere =
    path.startsWith('./') || (path.slice(0, -1).includes('/') && !normal.slice(0, -1).includes('/'));
  return isFromHere && !normal.startsWith('/') ? `/${normal}` : normal;
}

/** What is left of an absolute path below `folder`, with its leading slash. */
function below(folder: string, path: string): string[] {
  if (!isOnDisk(folder) || !/^(\/|[a-z]:\/)/i.test(path)) return [];
  const top = pathOfUri(folder).replaceAll('\\', '/').replace(/\/?$/, '/');
  const isInside = path.slice(0, top.length).toLowerCase() === top.toLowerCase();
  return isInside ? [path.slice(top.length - 1)] : [];
}

const MISTAKES = [
  [/\{[^{}]*,[^{}]*\}/, 'Braces are not expanded: give each pattern by itself'],
  [/[^,;][,;]\s*[^,;\s]{2}/, 'A comma or a semicolon does not separate patterns: give each by itself'],
  [/\S\s+#/, 'A comment needs a line of its own'],
  [/\S\s+\*\./, 'A space does not separate patterns: give each by itself'],
  [/\S\|\S|^\^|\w\$$/, 'It is read in .gitignore syntax, not as a regular expression'],
] as const;

/** Why a pattern may match nothing, if its form suggests a cause. */
export function likelyMistake(pattern: string): string | undefined {
  return /^\s*[#!]/.test(pattern) ? undefined : MISTAKES.find(([form]) => form.test(pattern))?.[1];
}

export function describeUnmatched({
  pattern,
  file,
  cause,
}: Omit<DoubtfulPattern, 'cause'> & { cause?: string }): string {
  const place = file === undefined ? '' : ` in ${file}`;
  return `The exclusion ${JSON.stringify(pattern)}${place} matches nothing.${cause ? ` ${cause}.` : ''}`;
}
