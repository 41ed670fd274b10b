// The format of one file of the cache: a checksum, the length of a JSON header, that header, and the larger values.
import { crc32 } from 'node:zlib';
import type { Summary } from '../../../engine/text/lines';

export interface CacheEntry {
  /** The file's size and times, and all else that the summary depends on. */
  readonly key: string;
  readonly summary: StoredSummary;
}

/** By name: where a value's bytes start and end, and 1 if they are a `Uint32Array` and not JSON. */
type Places = Record<string, readonly [start: number, end: number, isNumbers: number]>;
type Row = readonly [uri: string, key: string, small: Record<string, unknown>, places: Places];

const FORMAT_VERSION = 1;
const HEADER_START = 12;
const MAX_INLINE_LENGTH = 200;
const VARIANT = '~';
/** The values that quote the file's names, also within a variant. */
const NAMES = /(?:^| )(?:defines|definitions)$/;
const HAS_SECRET_NAME = 'hasSecretName';

/** Its larger values are decoded only when they are asked for. */
export class StoredSummary implements Summary {
  /** It has values that are not on the disk. */
  isChanged = false;

  constructor(
    readonly values: Record<string, unknown> = {},
    readonly places?: Places,
    readonly bytes?: Buffer,
  ) {}

  get(name: string): unknown {
    const place = this.places?.[name];
    if (!place || !this.bytes || name in this.values) return this.values[name];
    const [start, end, isNumbers] = place;
    const { buffer, byteOffset } = this.bytes;
    if (isNumbers) return new Uint32Array(buffer, byteOffset + start, (end - start) / 4);
    return (this.values[name] = JSON.parse(this.bytes.toString('utf8', start, end)) as unknown);
  }

  set(name: string, value: unknown): void {
    this.values[name] = value;
    this.isChanged ||= this.mayStore(name);
  }

  /** A summary of the text with more redacted, stored within this one. Only the last variant is kept. */
  variant(key: string): Summary {
    const prefix = `${VARIANT}${key} `;
    for (const name of Object.keys({ ...this.places, ...this.values }))
      if (name.startsWith(VARIANT) && !name.startsWith(prefix)) this.delete(name);
    return { get: (name) => this.get(prefix + name), set: (name, value) => this.set(prefix + name, value) };
  }

  /** For a file that holds another's secret, which may be one of its names. It also holds for later packs without that other file. */
  withholdNames(): void {
    if (!this.values[HAS_SECRET_NAME]) this.set(HAS_SECRET_NAME, true);
  }

  /** Whether this value may go to the disk. */
  mayStore(name: string): boolean {
    return !this.values[HAS_SECRET_NAME] || !NAMES.test(name);
  }

  private delete(name: string): void {
    this.isChanged ||= name in this.values || name in (this.places ?? {});
    for (const held of [this.values, this.places ?? {}]) Reflect.deleteProperty(held, name);
  }
}

/** Empty if the bytes are damaged, or of another version. */
export function decodeShard(bytes: Buffer): Map<string, CacheEntry> {
  const entries = new Map<string, CacheEntry>();
  const isWhole = bytes.length > HEADER_START && bytes.readUInt32LE(0) === crc32(bytes.subarray(4));
  if (!isWhole || bytes.readUInt32LE(4) !== FORMAT_VERSION) return entries;
  const headerEnd = HEADER_START + bytes.readUInt32LE(8);
  const large = bytes.subarray(aligned(headerEnd));
  for (const [uri, key, small, places] of JSON.parse(
    bytes.toString('utf8', HEADER_START, headerEnd),
  ) as Row[])
    entries.set(uri, { key, summary: new StoredSummary(small, places, large) });
  return entries;
}

export function encodeShard(entries: ReadonlyMap<string, CacheEntry>): Buffer {
  const large: [offset: number, bytes: Uint8Array][] = [];
  let size = 0;
  const rows = Array.from(entries, ([uri, { key, summary }]): Row => {
    const [small, places]: [Row[2], Places] = [{}, {}];
    const place = (name: string, bytes: Uint8Array, isNumbers: number): void => {
      places[name] = [size, size + bytes.length, isNumbers];
      large.push([size, bytes]);
      size = aligned(size + bytes.length);
    };
    for (const [name, [start, end, isNumbers]] of Object.entries(summary.places ?? {}))
      if (summary.bytes && !(name in summary.values) && summary.mayStore(name))
        place(name, summary.bytes.subarray(start, end), isNumbers);
    for (const [name, value] of Object.entries(summary.values)) {
      if (!summary.mayStore(name)) continue;
      const isNumbers = value instanceof Uint32Array;
      const json = typeof value === 'object' && !isNumbers ? JSON.stringify(value) : '';
      if (isNumbers) place(name, new Uint8Array(value.buffer, value.byteOffset, value.byteLength), 1);
      else if (json.length > MAX_INLINE_LENGTH) place(name, Buffer.from(json), 0);
      else small[name] = value;
    }
    return [uri, key, small, places];
  });
  const header = Buffer.from(JSON.stringify(rows));
  const start = aligned(HEADER_START + header.length);
  const bytes = Buffer.alloc(start + size);
  bytes.writeUInt32LE(FORMAT_VERSION, 4);
  bytes.writeUInt32LE(header.length, 8);
  bytes.set(header, HEADER_START);
  for (const [offset, value] of large) bytes.set(value, start + offset);
  bytes.writeUInt32LE(crc32(bytes.subarray(4)), 0);
  return bytes;
}

/** A `Uint32Array` must start at a multiple of four. */
function aligned(offset: number): number {
  return Math.ceil(offset / 4) * 4;
}
