import { joinRanges, type LineRange } from '../model/ranges';
import {
  type Citation,
  citationsIn,
  hasExtension,
  isFrame,
  isInDependency,
  sampleFileCitations,
} from './citations';
import { type NamedFile, PathIndex } from './pathIndex';

export interface MentionedFile extends NamedFile {
  /** The ranges that the text asks for, as in `src/a.ts:10-40`. Single lines alone select the whole file. */
  readonly lines?: readonly LineRange[];
  /** The paths as they are written in the text. */
  readonly writtenAs?: readonly string[];
}

export const WEB_ADDRESS = /^https?:\/\/(?!localhost\b|127\.)/;
/** A path that is absolute, in a URL or a Go module, or starts with `../`: its first folders need not match. */
const FOREIGN_PREFIX = /^(?:~?\/|\.\.\/|[\w-]+:\/|\w[\w-]*\.[a-z]+\/)/i;
/** `Citation.path` stops at the space in "C:/Users/Jo Smith/". */
const PREFIX_WITH_SPACE = /(?:\b[A-Za-z]:|["(]|file:\/\/)\/[^"():]* [^\s"():]*$/;
/** How a pack names what is not in the workspace, as in `(express)/lib/a.js`. A shell's `$(pwd)/` is no such name. */
const PICK_PREFIX = /(?:^|[\s`'"*[])\([^()]+\)\/(?:[\w.@-]+\/)*$/;
const LIST_ITEM = /^\s*(?:[-*+•|]|\d+[.)])?\s*[`*[]*$/;

/** The files that a text such as a stack trace or a model's answer names, in order of first mention. */
export function mentionedFiles(
  text: string,
  files: readonly NamedFile[],
  packaged?: ReadonlyMap<string, NamedFile>,
): MentionedFile[] {
  const index = new PathIndex(files);
  const cited = new Map<NamedFile, Citation[]>();
  for (const citation of citationsIn(text, (name) => index.hasName(name))) {
    const { file: bySuffix, text: suffix = '' } = index.longestSuffix(citation) ?? {};
    const file =
      packaged?.get(citation.path) ?? (bySuffix && refersTo(citation, bySuffix, suffix) && bySuffix);
    if (!file) continue;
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

/** The paths in the text that matched no file, or several. */
export function unresolvedPaths(text: string, found: readonly MentionedFile[]): string[] {
  const known = new Set(found.flatMap(({ writtenAs = [] }) => writtenAs));
  const paths = sampleFileCitations(text)
    .filter((citation) => citation.path.includes('/') || hasLines(citation) || isListEntry(citation))
    .map(({ path }) => path)
    .filter((path) => !known.has(path) && !WEB_ADDRESS.test(path));
  return [...new Set(paths)];
}

/** The paths of a trace's frames that led to no file. */
export function unresolvedFrames(
  text: string,
  found: readonly MentionedFile[],
): Record<'missing' | 'inDependencies', string[]> {
  const known = new Set(found.flatMap(({ writtenAs = [] }) => writtenAs));
  const frames = new Set(
    sampleFileCitations(text)
      .filter(isFrame)
      .map(({ path }) => path),
  );
  const paths = [...frames].filter((path) => !known.has(path));
  return {
    missing: paths.filter((path) => !isInDependency(path)),
    inDependencies: paths.filter((path) => isInDependency(path)),
  };
}

/** Whether the citation really means the file. `suffix` is the end that their paths have in common. */
export function refersTo(citation: Citation, file: NamedFile, suffix: string): boolean {
  const { path, name, before } = citation;
  if (isInDependency(path, suffix.length)) return false;
  if (PICK_PREFIX.test((before + name).slice(0, -suffix.length))) return false;
  if (suffix === name && !hasExtension(name) && !path.includes('/')) {
    // A bare name such as "run" or "test" is more often an ordinary word.
    return hasLines(citation) || isListEntry(citation) || /^(?:[A-Z]\w+file|[A-Z]{6,}|\..+)$/.test(name);
  }
  const prefix = path.slice(0, Math.max(0, path.length - suffix.length));
  if (!prefix.endsWith('/') || /^(?:\.|@|~)\/$/.test(prefix)) return true;

  const hasWholePath = suffix.length >= file.path.length;
  if (WEB_ADDRESS.test(path)) return hasWholePath && (suffix.includes('/') || path.includes('/blob/'));
  if (FOREIGN_PREFIX.test(path) || PREFIX_WITH_SPACE.test(before)) return true;
  // `lib/index.js` is not `index.js` or `src/index.js`, but a diff's `a/` and `b/` are not real folders.
  return hasWholePath && (suffix.includes('/') || /^[ab]\/$/.test(prefix));
}

function hasLines({ line, ranges }: Citation): boolean {
  return line !== undefined || ranges !== undefined;
}

/** Whether the name is alone on its line or list item, apart from a remark after it. */
function isListEntry({ before, after }: Citation): boolean {
  return LIST_ITEM.test(before) && /^[`*\]]*(?:\s*$|:? [-–—(|]|: )/.test(after);
}
