/** UTF-8 text, followed by `END` and enough padding that scans and word reads need no length check. */
export interface Utf8Buffer {
  readonly bytes: Uint8Array;
  readonly view: DataView;
  length: number;
}

/** Terminates the text: UTF-8 never uses this byte. */
export const END = 0xff;

const PADDING = 16;
const MAX_BYTES_PER_UNIT = 3;
/** Enough for a whole pack of most windows, which each refit counts several times. */
const SCRATCH_UNITS = 1 << 20;

const encoder = new TextEncoder();
const scratch = allocate(SCRATCH_UNITS);

/**
 * Encodes `text`, with U+FFFD for lone surrogates. The result is valid only until the next call: to avoid
 * allocations, all but giant texts reuse one buffer.
 */
export function encode(text: string): Utf8Buffer {
  const utf8 = text.length <= SCRATCH_UNITS ? scratch : allocate(text.length);
  utf8.length = encoder.encodeInto(text, utf8.bytes).written;
  utf8.bytes[utf8.length] = END;
  return utf8;
}

function allocate(units: number): Utf8Buffer {
  const bytes = new Uint8Array(units * MAX_BYTES_PER_UNIT + PADDING);
  return { bytes, view: new DataView(bytes.buffer), length: 0 };
}

/** The length in bytes of the character whose first byte is `lead`. */
export function widthOf(lead: number): number {
  if (lead < 0x80) return 1;
  if (lead < 0xe0) return 2;
  return lead < 0xf0 ? 3 : 4;
}

/** Decodes the character of two or more bytes at `at`. */
export function wideCodePointAt(bytes: Uint8Array, at: number): number {
  const lead = bytes[at] ?? 0;
  const width = widthOf(lead);
  let codePoint = lead & (0x7f >> width);
  for (let i = 1; i < width; i++) codePoint = (codePoint << 6) | ((bytes[at + i] ?? 0) & 0x3f);
  return codePoint;
}

/** The four bytes at `at` as one number, with zeros for those from `end` on. Meaningless unless `at < end`. */
export function wordAt(view: DataView, at: number, end: number): number {
  const excess = at + 4 - end;
  // `excess & ~(excess >> 31)` is max(excess, 0) without a branch, which piece lengths would mispredict.
  return view.getInt32(at, true) & (-1 >>> ((excess & ~(excess >> 31)) << 3));
}

/** Mixes `word` into `hash`. Use the result's high bits, which are the best distributed. */
export function mix(hash: number, word: number): number {
  return Math.imul(((hash << 13) | (hash >>> 19)) ^ word, 0x9e3779b1);
}

export function hashBytes(view: DataView, start: number, end: number): number {
  let hash = mix(0, end - start);
  for (let at = start; at < end; at += 4) hash = mix(hash, wordAt(view, at, end));
  return hash;
}
