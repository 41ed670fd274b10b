import { firstFileCitations, type Citation } from './citations';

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
