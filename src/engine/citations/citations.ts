import { citedLines, type CitedLines } from './citedLines';
import { plainFrames } from './plainFrames';

/** A possible mention of a file in a text, such as a stack trace or a model's answer. */
export interface Citation extends CitedLines {
  /** Separated by `/`. It stops at a space or a bracket, though the file's real path may contain one. */
  readonly path: string;
  /** The last word of the path, which is usually the file's name. */
  readonly name: string;
  /** The text before the name, on the same line. */
  readonly before: string;
  /** The first characters after the name, on the same line. */
  readonly after: string;
  /** Where the name ends in the `plainCitingText`. */
  readonly end: number;
}

/** Leaves out caseless letters: Chinese, for one, puts no space between a file's name and the next word. */
const WORD_CHARACTER = String.raw`\p{Lu}\p{Ll}\p{M}\d_@$+~.\-`;
const WORD = new RegExp(`[${WORD_CHARACTER}]+`, 'gu');
const IS_WORD_CHARACTER = new RegExp(`[${WORD_CHARACTER}]`, 'u');
const EXTENSION = /\.[a-z]\w{0,9}$/i;
const MAX_PATH_LENGTH = 400;
const MAX_AFTER_LENGTH = 20;
const SAMPLE_SIZE = 1_000;

/** A JVM stack frame has only the file's name; its package gives the folders. */
const JVM_FRAME = /\bat (?:\S*\/)?((?:\w+\.)*)[\w$]+\.[\w$<>-]+\($/;

/** A citation for each word of the text that passes `isWanted`, in order, up to `maxCount`. */
export function citationsIn(
  rawText: string,
  isWanted: (name: string) => boolean,
  maxCount = Infinity,
): Citation[] {
  return citationsInPlainText(plainCitingText(rawText), isWanted, maxCount);
}

/** The text with its paths unescaped, and each frame on a line of its own. */
export function plainCitingText(rawText: string): string {
  return plainFrames(rawText).replace(/\S+/g, withPlainSeparators);
}

/** Like `citationsIn`, for a text that has been through `plainCitingText`. */
export function citationsInPlainText(
  text: string,
  isWanted: (name: string) => boolean,
  maxCount = Infinity,
): Citation[] {
  const citations: Citation[] = [];
  for (const { 0: word, index: start } of text.matchAll(WORD)) {
    const name = withoutTrailingDots(word);
    const end = start + name.length;
    if (text[end] === '/' || !isWanted(name)) continue;
    const lead = text.slice(Math.max(0, start - MAX_PATH_LENGTH), start);
    const before = withPackageFolders(lead.slice(lead.lastIndexOf('\n') + 1));
    const after = text.slice(end, end + MAX_AFTER_LENGTH).split('\n', 1)[0] ?? '';
    const path = before.slice(pathStart(before)) + name;
    citations.push({ path, name, before, after, end, ...citedLines(text, end, before) });
    if (citations.length >= maxCount) break;
  }
  return citations;
}

/** The first names with an extension: enough to classify a text, and few enough for the extension host. */
export function sampleFileCitations(text: string): Citation[] {
  return citationsIn(text, hasExtension, SAMPLE_SIZE);
}

export function hasExtension(name: string): boolean {
  return EXTENSION.test(name.slice(-11));
}

export function isWordCharacter(character: string): boolean {
  return IS_WORD_CHARACTER.test(character);
}

/** Undoes the escapes of URLs and of Markdown, and turns backslashes into slashes. */
function withPlainSeparators(run: string): string {
  const decoded = /:\/\/|\]\(/.test(run) ? run.replace(/(?:%[\da-f]{2})+/gi, tryDecode) : run;
  const unescaped = run.includes('/') ? decoded.replaceAll('\\_', '_') : decoded;
  return unescaped.replace(/\\+/g, '/');
}

function tryDecode(escapes: string): string {
  try {
    return decodeURIComponent(escapes);
  } catch {
    return escapes;
  }
}

function withoutTrailingDots(word: string): string {
  let end = word.length;
  while (word[end - 1] === '.') end--;
  return word.slice(0, end);
}

function withPackageFolders(before: string): string {
  const folders = before.endsWith('(') ? JVM_FRAME.exec(before)?.[1] : undefined;
  return folders ? `at ${folders.replaceAll('.', '/')}` : before;
}

function pathStart(before: string): number {
  let start = before.length;
  for (; start > 0; start--) {
    const character = before[start - 1] ?? '';
    // As in `app/(shop)/[id]/page.tsx`, and in `http://localhost:3000/`.
    const isPathPunctuation = /[/:([]/.test(character)
      ? character === '/' || character === ':' || before[start - 2] === '/'
      : /[)\]]/.test(character) && before[start] === '/';
    if (!isPathPunctuation && !isWordCharacter(character)) break;
  }
  return start;
}

const FRAME_START = /^\s*(?:at |File "|from |--> |❯ |#\d+ )|^\t|panicked at /;
const MARKDOWN = /^\s*(?:[-*+•|]|\d+[.)]) |`/;
/** What follows a stack frame's line number: a column, a message, or Go's offset. Or it is .NET's `:line 12`. */
const AFTER_LINE = /^:\d+(?::| \+0x)|^\(\d+,\d+[,)]|^:\[\d|^:\p{L}+ \d+\.?$/u;

/** Whether a text is a stack trace or a compiler's output, as opposed to a list of files and ranges. */
export function isTrace(text: string): boolean {
  const citations = sampleFileCitations(text);
  return citations.filter(isFrame).length > citations.filter(({ ranges }) => ranges).length;
}

export function isFrame({ line, before, after }: Citation): boolean {
  return line !== undefined && !MARKDOWN.test(before) && (FRAME_START.test(before) || AFTER_LINE.test(after));
}

const GO_STANDARD_PACKAGES =
  'bufio|bytes|compress|context|crypto|database|encoding|fmt|html|internal|io|log|math|net|os|path|reflect|regexp|runtime|slices|sort|strconv|strings|sync|syscall|testing|text|time';

/** Where package managers and language runtimes keep their code. */
const DEPENDENCY = new RegExp(
  [
    String.raw`(?:^|/)(?:node_modules|bower_components|site-packages|dist-packages|vendor|gems|\.yarn|\.deno)/`,
    String.raw`^(?:node|ext|bun|dart|package):|^internal/(?:modules|process|main)/.*\.js$`,
    String.raw`/lib(?:64)?/(?:python|pypy|ruby)[\d.]*/|/Python[\d.-]*/Lib/`,
    String.raw`/pkg/mod/|@v\d[^/]*/|/go(?:-?[\d.]+|root)?/(?:[^/]+/){0,2}src/(?:${GO_STANDARD_PACKAGES})/`,
    String.raw`/\.?cargo/(?:registry|git)/|/rustc/[\da-f]+/|/rustlib/|^library/(?:std|core|alloc)/`,
    String.raw`^(?:java|javax|jdk|sun|kotlin|kotlinx|scala|android|androidx)/.*\.(?:java|kt|scala)$`,
    String.raw`^/_/src/(?:libraries|coreclr)/|/\.nuget/|^/usr/(?:local/)?(?:include|lib|lib64)/`,
  ].join('|'),
  'i',
);

/**
 * Whether a path leads into a dependency. Its last `matchedLength` characters are known to match a workspace file,
 * so a `vendor/` among them does not count.
 */
export function isInDependency(path: string, matchedLength = 0): boolean {
  const match = DEPENDENCY.exec(path);
  if (!match) return false;
  const start = match.index + (match[0].startsWith('/') ? 1 : 0);
  return start < path.length - matchedLength;
}
