import { joinRanges, type LineRange } from '../model/ranges';
import { type Citation, citationsIn, firstFileCitations, hasExtension } from './citations';
import { isInDependency } from './dependencyPaths';
import { type NamedFile, PathIndex } from './pathIndex';

export interface MentionedFile extends NamedFile {
  /** The ranges that the text asks for, as in `src/a.ts:10-40`. A single line only points, and is not one. */
  readonly lines?: readonly LineRange[];
  /** The paths by which the text names it. */
  readonly writtenAs?: readonly string[];
}

const WEB_ADDRESS = /^https?:\/\/(?!localhost\b|127\.)/;
/** From the root or a drive, in a URL or a Go module, or up from some other folder. */
const STARTS_ELSEWHERE = /^(?:~?\/|\.\.\/|[\w-]+:\/|\w[\w-]*\.[a-z]+\/)/i;
/** `Citation.path` stops at the space in "C:/Users/Jo Smith/". */
const SPACED_START = /(?:\b[A-Za-z]:|["(]|file:\/\/)\/[^"():]* [^\s"():]*$/;
const LIST_ITEM = /^\s*(?:[-*+•|]|\d+[.)])?\s*[`*[]*$/;

/** The files that a text names, such as a stack trace or a model's answer, in its order. */
export function mentionedFiles(text: string, files: readonly NamedFile[]): MentionedFile[] {
  const index = new PathIndex(files);
  const cited = new Map<NamedFile, Citation[]>();
  for (const citation of citationsIn(text, (name) => index.hasName(name))) {
    const { file, text: shared = '' } = index.longestEnding(citation) ?? {};
    if (!file || !isMeant(citation, file, shared)) continue;
    const earlier = cited.get(file);
    if (earlier) earlier.push(citation);
    else cited.set(file, [citation]);
  }
  return Array.from(cited, ([{ uri, path }, citations]) => {
    const writtenAs = [...new Set(citations.map((citation) => citation.path))];
    if (!citations.some(({ ranges }) => ranges)) return { uri, path, writtenAs };
    const lines = citations.flatMap(({ ranges = [], line }): readonly LineRange[] =>
      line ? [[line, line]] : ranges,
    );
    return { uri, path, writtenAs, lines: joinRanges(lines) };
  });
}

/** What clearly is a path in the text, but led to no file or to several. */
export function unresolvedPaths(text: string, found: readonly MentionedFile[]): string[] {
  const known = new Set(found.flatMap(({ writtenAs = [] }) => writtenAs));
  const paths = firstFileCitations(text)
    .filter((one) => one.path.includes('/') || hasLines(one) || isListed(one))
    .map(({ path }) => path)
    .filter((path) => !known.has(path) && !WEB_ADDRESS.test(path));
  return [...new Set(paths)];
}

/** `shared` is the end that the citation has in common with the file's path. */
function isMeant(citation: Citation, file: NamedFile, shared: string): boolean {
  const { path, name, before } = citation;
  if (isInDependency(path, shared.length)) return false;
  if (shared === name && !hasExtension(name) && !path.includes('/')) {
    // "run" and "test" are words too.
    return hasLines(citation) || isListed(citation) || /^(?:[A-Z]\w+file|[A-Z]{6,}|\..+)$/.test(name);
  }
  const rest = path.slice(0, Math.max(0, path.length - shared.length));
  if (!rest.endsWith('/') || /^(?:\.|@|~)\/$/.test(rest)) return true;

  const hasWholePath = shared.length >= file.path.length;
  if (WEB_ADDRESS.test(path)) return hasWholePath && (shared.includes('/') || path.includes('/blob/'));
  if (STARTS_ELSEWHERE.test(path) || SPACED_START.test(before)) return true;
  // `lib/index.js` is not `index.js` or `src/index.js`. A diff's `a/` and `b/` are no folders.
  return hasWholePath && (shared.includes('/') || /^[ab]\/$/.test(rest));
}

function hasLines({ line, ranges }: Citation): boolean {
  return line !== undefined || ranges !== undefined;
}

/** It is all that its line or list item says, or what a remark follows. */
function isListed({ before, after }: Citation): boolean {
  return LIST_ITEM.test(before) && /^[`*\]]*(?:\s*$|:? [-–—(|]|: )/.test(after);
}
