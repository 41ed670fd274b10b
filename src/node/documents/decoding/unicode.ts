import { isUtf8 } from 'node:buffer';
import { FREQUENT } from './languages';

/** UTF-32LE comes before UTF-16LE, whose mark begins its own. */
const MARKS = [
  { encoding: 'utf-8', bytes: [0xef, 0xbb, 0xbf] },
  { encoding: 'utf-32le', bytes: [0xff, 0xfe, 0, 0] },
  { encoding: 'utf-32be', bytes: [0, 0, 0xfe, 0xff] },
  { encoding: 'utf-16le', bytes: [0xff, 0xfe] },
  { encoding: 'utf-16be', bytes: [0xfe, 0xff] },
];

/* eslint-disable no-control-regex */
const CONTROL_BYTE = /[\0-\x08\x0e-\x1a\x1c-\x1f]/;
const NOT_TEXT = /[\0-\x06\x0e-\x19\x1c-\x1f\x7f-\x9f\p{Surrogate}\p{Private_Use}\p{Unassigned}]/gu;
const ASCII = /[\t\n\r -~]/g;
/* eslint-enable no-control-regex */
/** Latin to Arabic, Indic scripts to Ethiopic, Khmer and Vietnamese: one byte of each is a control code, so narrow text does not pass for them. */
const ALPHABETIC = /[\xa0-\u06ff\u0904-\u137f\u1780-\u17ff\u1e00-\u1fff]/g;
const EAST_ASIAN = new RegExp(`[、。，\u3041-\u30fc${Object.values(FREQUENT).join('')}]`, 'g');

export function byteOrderMark(bytes: Buffer): { encoding: string; length: number } | undefined {
  const mark = MARKS.find((candidate) => candidate.bytes.every((byte, at) => bytes[at] === byte));
  return mark && { encoding: mark.encoding, length: mark.bytes.length };
}

/** The byte order in which a file's head reads as text, if it is UTF-16 without a mark. */
export function unmarkedUtf16(head: Buffer): string | undefined {
  if (!CONTROL_BYTE.test(head.toString('latin1')) && isUtf8(head)) return undefined;
  const little = textLikeness(utf16Text(head, 'utf-16le'));
  const big = textLikeness(utf16Text(head, 'utf-16be'));
  if (Math.max(little, big) < 0.3) return undefined;
  return little >= big ? 'utf-16le' : 'utf-16be';
}

/** Whether the head of a file with a UTF-16 mark is something else, as an MPEG audio frame can be. */
export function isFalseUtf16(head: Buffer, encoding: string): boolean {
  const text = utf16Text(head, encoding);
  return count(text, NOT_TEXT) > Math.max(2, text.length * 0.05);
}

function utf16Text(head: Buffer, encoding: string): string {
  const units = Buffer.from(head.subarray(0, head.length & ~1));
  let end = units.length;
  while (end > 0 && units.readUInt16LE(end - 2) === 0) end -= 2;
  return (encoding === 'utf-16be' ? units.swap16() : units).toString('utf16le', 0, end);
}

/** About the share of characters that are usual in text. */
function textLikeness(text: string): number {
  if (text.length < 2 || count(text, NOT_TEXT) > text.length * 0.002) return 0;
  const ascii = count(text, ASCII);
  const eastAsian = count(text, EAST_ASIAN);
  // A table of small numbers is "letters" too, but has no spaces or line ends.
  const spaced = count(text, /[ \n\r]/g) * 64 >= text.length || text.length < 12;
  const alphabetic = spaced ? count(text, ALPHABETIC) : 0;
  // One or two such characters are chance: a stray NUL beside a letter, or two letters that spell a kana.
  const usual = ascii + eastAsian + alphabetic;
  return usual < 4 && ascii < text.length ? 0 : (usual - alphabetic / 10) / text.length;
}

function count(text: string, pattern: RegExp): number {
  return text.match(pattern)?.length ?? 0;
}
