import { grouped } from '../../engine/model/numbers';
import type { Skip } from './fileSystem';
import { PackError } from './packError';

export interface Limits {
  readonly fileBytes: number;
  /** Each line costs memory, however short it is. */
  readonly fileLines: number;
  readonly totalBytes: number;
  readonly files: number;
  /** How much text stays in memory of files outside the live selection, such as those that tools read. */
  readonly unwatchedBytes: number;
  /** Of a selection with more text than this, a text stays in memory only while fits use it. */
  readonly heldBytes: number;
  /** Of a selection with more files than this, a second thread checks their sizes and times. It is slow to start. */
  readonly serialStatFiles: number;
  /** Of the XML in one Word or Excel file. */
  readonly unpackedBytes: number;
  /** For turning one PDF, Word or Excel file into text. */
  readonly extractionMemory: number;
  readonly extractionSeconds: number;
}

const MB = 1024 * 1024;
const [LF, CR] = [10, 13];

export const LIMITS: Limits = {
  fileBytes: 50 * MB,
  fileLines: 5_000_000,
  totalBytes: 1024 * MB,
  files: 200_000,
  unwatchedBytes: 256 * MB,
  heldBytes: 64 * MB,
  serialStatFiles: 15_000,
  unpackedBytes: 200 * MB,
  extractionMemory: 1024 * MB,
  extractionSeconds: 120,
};

/** Of a file that an answer edits. Matching and undo hold several copies of each line. */
export const MAX_EDITED_LINES = 300_000;

/** Of one message from a client to the MCP server. */
export const MAX_MESSAGE_BYTES = 10 * MB;

export function checkFileCount(files: number, limits: Limits): void {
  if (files > limits.files) throw overLimit(`${grouped(limits.files)} files`);
}

export function checkTotalBytes(bytes: number, { totalBytes }: Limits): void {
  if (bytes > totalBytes) throw overLimit(`${describeBytes(totalBytes)} of text`);
}

/** `bytes` is infinite for a stream that was not read to its end. */
export function skipIfTooLarge(bytes: number, { fileBytes }: Limits): Skip | undefined {
  if (bytes <= fileBytes) return undefined;
  const limit = describeBytes(fileBytes);
  const detail =
    bytes === Infinity ? `over the limit of ${limit}` : `${describeBytes(bytes)}; the limit is ${limit}`;
  return { reason: 'too-large', detail };
}

/** A line may end in LF, CRLF or CR. */
export function skipIfTooManyLines(text: string, { fileLines }: Pick<Limits, 'fileLines'>): Skip | undefined {
  if (text.length <= fileLines) return undefined;
  let lines = 1;
  for (let at = 0; at < text.length - 1; at++) {
    const code = text.charCodeAt(at);
    if (code === LF || (code === CR && text.charCodeAt(at + 1) !== LF)) lines++;
  }
  if (lines <= fileLines) return undefined;
  return { reason: 'too-large', detail: `${grouped(lines)} lines; the limit is ${grouped(fileLines)}` };
}

function overLimit(what: string): PackError {
  const advice = 'Select less, or list large folders in .contextfitignore.';
  return new PackError(`The selection holds more than ${what}. ${advice}`, 'over-limit');
}

export function describeBytes(bytes: number): string {
  const [size, unit] = bytes >= 1024 * MB ? [1024 * MB, 'GB'] : [MB, 'MB'];
  return `${Math.ceil((bytes / size) * 10) / 10} ${unit}`;
}
