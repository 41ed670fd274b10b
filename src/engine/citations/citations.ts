import { citedLines, type CitedLines } from './citedLines';

/** A place where a text may name a file. */
export interface Citation extends CitedLines {
  /** With `/` between its parts. It stops at a space or a bracket, though the file's own path may not. */
  readonly path: string;
  /** The path's last word. */
  readonly name: string;
  /** What leads up to the name on its line. */
  readonly before: string;
  /** The start of what follows on its line. */
  readonly after: string;
}

/** Scripts without case are also written without spaces, so their letters end a word. */
const WORD_CHARACTER = String.raw`\p{Lu}\p{Ll}\p{M}\d_@$+~.\-`;
const WORD = new RegExp(`[${WORD_CHARACTER}]+`, 'gu');
const IN_WORD = new RegExp(`[${WORD_CHARACTER}]`, 'u');
const EXTENSION = /\.[a-z]\w{0,9}$/i;
const LONGEST_PATH = 400;
const LONGEST_AFTER = 20;
const SAMPLE = 1_000;

/** Such a frame has only the file's name; its package gives the folders. */
const JVM_FRAME = /\bat (?:\S*\/)?((?:\w+\.)*)[\w$]+\.[\w$<>-]+\($/;

/** Each word that `isWanted` as the end of a file's name, in the order of the text, up to `most`. */
export function citationsIn(given: string, isWanted: (name: string) => boolean, most = Infinity): Citation[] {
  const text = given.replaceAll('\r', '').replace(/\S+/g, withPlainSeparators);
  const citations: Citation[] = [];
  for (const { 0: word, index: start } of text.matchAll(WORD)) {
    const name = withoutFullStop(word);
    const end = start + name.length;
    if (text[end] === '/' || !isWanted(name)) continue;
    const lead = text.slice(Math.max(0, start - LONGEST_PATH), start);
    const before = withPackageFolders(lead.slice(lead.lastIndexOf('\n') + 1));
    const after = text.slice(end, end + LONGEST_AFTER).split('\n', 1)[0] ?? '';
    const path = before.slice(pathStart(before)) + name;
    citations.push({ path, name, before, after, ...citedLines(text, end, before) });
    if (citations.length >= most) break;
  }
  return citations;
}

/** Enough to judge a text by, and few enough for the editor's own thread. */
export function firstFileCitations(text: string): Citation[] {
  return citationsIn(text, hasExtension, SAMPLE);
}

export function hasExtension(name: string): boolean {
  return EXTENSION.test(name.slice(-11));
}

export function isInWord(character: string): boolean {
  return IN_WORD.test(character);
}

/** Undoes the escapes of URLs and of Markdown, and turns Windows's separators round. */
function withPlainSeparators(run: string): string {
  const decoded = /:\/\/|\]\(/.test(run) ? run.replace(/(?:%[\da-f]{2})+/gi, decodedOrSame) : run;
  const unescaped = run.includes('/') ? decoded.replaceAll('\\_', '_') : decoded;
  return unescaped.replace(/\\+/g, '/');
}

function decodedOrSame(escapes: string): string {
  try {
    return decodeURIComponent(escapes);
  } catch {
    return escapes;
  }
}

function withoutFullStop(word: string): string {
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
    const isInside = /[/:([]/.test(character)
      ? character === '/' || character === ':' || before[start - 2] === '/'
      : /[)\]]/.test(character) && before[start] === '/';
    if (!isInside && !isInWord(character)) break;
  }
  return start;
}

const FRAME_START = /^\s*(?:at |File "|from |--> |❯ |#\d+ )|^\t|panicked at /;
const MARKDOWN = /^\s*(?:[-*+•|]|\d+[.)]) |`/;
/** A column, a message, or Go's offset. */
const AFTER_LINE = /^:\d+(?::| \+0x)|^\(\d+,\d+[,)]|^:\[\d/;

/** Whether a text is a program's own report of where it failed, and not someone's list of files. */
export function isTrace(text: string): boolean {
  const citations = firstFileCitations(text);
  return citations.filter(isFrame).length > citations.filter(({ ranges }) => ranges).length;
}

function isFrame({ line, before, after }: Citation): boolean {
  return line !== undefined && !MARKDOWN.test(before) && (FRAME_START.test(before) || AFTER_LINE.test(after));
}
