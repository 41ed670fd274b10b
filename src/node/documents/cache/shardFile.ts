// One file of the cache is a series of records, each a checksum, a length and its bytes. The first says where the
// last lies, which is the index. The large values between them are read only when they are asked for.
import * as fs from 'node:fs';
import { crc32 } from 'node:zlib';
import { writeAtomically } from '../../platform/writeAtomically';

/** It seeds the checksums of the first record and the index, so that a file of another version fails them. */
const FORMAT_VERSION = 3;
const RECORD_HEAD_BYTES = 8;
const FIRST_RECORD_BYTES = RECORD_HEAD_BYTES + 4;
/** Neighbouring files are mostly asked about in turn, so one read serves many. */
const WINDOW_BYTES = 64 * 1024;
/** A record that lies further than this from the last read is taken for a single one, and little is read ahead. */
const NEAR_BYTES = 8 * 1024;

/** A record that is damaged, missing or unreadable is undefined. */
export class ShardReader {
  private window?: ArrayBuffer;
  private descriptor?: number;
  private start = 0;
  private end = 0;

  constructor(private readonly path: string) {}

  /** The next call may overwrite the result. */
  index(): Uint8Array | undefined {
    const first = this.read(0, FORMAT_VERSION);
    return first && this.read(wordAt(first, 0), FORMAT_VERSION);
  }

  /** The next call may overwrite the result. */
  read(offset: number, seed: number): Uint8Array | undefined {
    try {
      const head = this.bytesAt(offset, RECORD_HEAD_BYTES);
      if (!head) return undefined;
      const checksum = wordAt(head, 0);
      const length = wordAt(head, 4) >>> 0;
      const record = this.bytesAt(offset + RECORD_HEAD_BYTES, length);
      return record && checksumOf(record, seed) === checksum ? record : undefined;
    } catch {
      return undefined;
    }
  }

  /** The time of a file says when it was last used. */
  markUsed(): void {
    try {
      fs.utimesSync(this.path, new Date(), new Date());
    } catch {
      // It is read-only.
    }
  }

  /** Before the file is replaced. */
  forget(): void {
    this.start = this.end = 0;
    this.close();
  }

  /** Only until the caller next waits, since Windows cannot replace an open file. */
  private open(): number {
    if (this.descriptor !== undefined) return this.descriptor;
    this.descriptor = fs.openSync(this.path, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
    queueMicrotask(() => this.close());
    return this.descriptor;
  }

  private close(): void {
    if (this.descriptor !== undefined) fs.closeSync(this.descriptor);
    this.descriptor = undefined;
  }

  private bytesAt(offset: number, length: number): Uint8Array | undefined {
    if (this.window && offset >= this.start && offset + length <= this.end)
      return new Uint8Array(this.window, offset - this.start, length);
    const descriptor = this.open();
    if (length > WINDOW_BYTES) {
      // A damaged length must not cost gigabytes.
      if (offset + length > fs.fstatSync(descriptor).size) return undefined;
      const bytes = new Uint8Array(length);
      return fs.readSync(descriptor, bytes, 0, length, offset) === length ? bytes : undefined;
    }
    const isNear = this.end > 0 && offset >= this.start && offset < this.end + NEAR_BYTES;
    const bytes = new Uint8Array((this.window ??= new ArrayBuffer(WINDOW_BYTES)));
    this.start = this.end = 0;
    this.end =
      offset +
      fs.readSync(descriptor, bytes, 0, isNear ? WINDOW_BYTES : Math.max(length, NEAR_BYTES), offset);
    this.start = offset;
    return offset + length <= this.end ? bytes.subarray(0, length) : undefined;
  }
}

function wordAt(bytes: Uint8Array, at: number): number {
  return (
    (bytes[at] ?? 0) |
    ((bytes[at + 1] ?? 0) << 8) |
    ((bytes[at + 2] ?? 0) << 16) |
    ((bytes[at + 3] ?? 0) << 24)
  );
}

function checksumOf(bytes: Uint8Array, seed: number): number {
  return (bytes.length > 0 ? crc32(bytes, seed) : ~seed) | 0;
}

/** Builds one file after another in the same memory. */
export class ShardWriter {
  private buffer = Buffer.allocUnsafeSlow(WINDOW_BYTES);
  private size = FIRST_RECORD_BYTES;

  /** Gives the record's offset. */
  readonly add = (bytes: Uint8Array, seed: number): number => {
    const offset = this.size;
    const end = offset + RECORD_HEAD_BYTES + bytes.length;
    this.size = aligned(end);
    if (this.size > this.buffer.length) this.buffer = Buffer.concat([this.buffer], 2 * this.size);
    const { buffer } = this;
    buffer.writeUInt32LE(bytes.length, offset + 4);
    buffer.set(bytes, offset + RECORD_HEAD_BYTES);
    for (let at = end; at < this.size; at++) buffer[at] = 0;
    buffer.writeInt32LE(checksumOf(bytes, seed), offset);
    return offset;
  };

  /** Writes the file, and starts the next. */
  finish(path: string, index: Uint8Array): void {
    const place = Buffer.alloc(4);
    place.writeUInt32LE(this.add(index, FORMAT_VERSION));
    const { size } = this;
    this.size = 0;
    this.add(place, FORMAT_VERSION);
    writeAtomically(path, this.buffer.subarray(0, size), { mode: 0o600 });
  }
}

/** A `Uint32Array` must start at a multiple of four. */
export function aligned(offset: number): number {
  return Math.ceil(offset / 4) * 4;
}
