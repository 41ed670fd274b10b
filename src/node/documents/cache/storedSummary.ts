import { bucketOf } from '../../../engine/text/names';
import type { Summary, SummaryName } from '../../../engine/text/summary';
import type { Row, RowTable } from './rowTable';
import { decodeValue, encodeValue, type LargeKind } from './values';

/** What a summary needs of the shard that holds it. */
export interface Home {
  isChanged: boolean;
  /** A copy that lasts until it is written. */
  hold(bytes: Uint8Array): Uint8Array;
  /** Undefined unless the value was stored with this seed, and is whole. The next call may overwrite the result. */
  read(offset: number, seed: number): Uint8Array | undefined;
}

/** Places in a row. Those that most files have come first, which keeps rows short. */
const SLOTS: Readonly<Record<SummaryName | 'variant' | 'hasSecretName', number>> = {
  traits: 2,
  plain: 3,
  language: 4,
  length: 5,
  lines: 6,
  lookalike: 7,
  fingerprint: 8,
  o200k_base: 9,
  'o200k_base by line': 10,
  words: 11,
  lacks: 12,
  defines: 13,
  definitions: 14,
  uses: 15,
  cl100k_base: 16,
  'cl100k_base by line': 17,
  version: 18,
  secrets: 19,
  parsed: 20,
  variant: 21,
  hasSecretName: 22,
};
const USUAL_SLOTS = SLOTS.uses + 1;

const LARGE_VALUES: readonly (readonly [slot: number, kind: LargeKind])[] = [
  [SLOTS.words, 'numbers'],
  [SLOTS['o200k_base by line'], 'totals'],
  [SLOTS['cl100k_base by line'], 'totals'],
  [SLOTS.uses, 'numbers'],
  [SLOTS.defines, 'names'],
  [SLOTS.definitions, 'names'],
  [SLOTS.parsed, 'data'],
];
const KINDS = Array.from(
  { length: SLOTS.variant },
  (_, at) => LARGE_VALUES.find(([slot]) => slot === at)?.[1],
);

/**
 * A summary in the form that the cache keeps. Its large values leave memory once they are written: the row then has
 * their offsets on the disk.
 */
export class StoredSummary implements Summary {
  /** This process has asked for it, so its file exists. */
  isUsed = false;

  constructor(
    /** Until something is set, only its index in `table`. */
    private row: Row | number = new Array<unknown>(USUAL_SLOTS).fill(null) as Row,
    private home?: Home,
    private table?: RowTable,
  ) {}

  /** Stands for the version of the file that it is of. */
  get key(): number {
    return typeof this.row === 'number' ? (this.table as RowTable).keyAt(this.row) : this.row[1];
  }

  /** What is set will reach the disk. */
  get isCached(): boolean {
    return this.home !== undefined;
  }

  has(name: SummaryName): boolean {
    return this.at(SLOTS[name]) !== undefined;
  }

  get(name: SummaryName): unknown {
    const slot = SLOTS[name];
    const kind = KINDS[slot];
    if (!kind) return this.at(slot);
    const bytes = this.bytesAt(slot);
    return bytes && decodeValue(kind, bytes);
  }

  peek(name: 'words'): Uint32Array | undefined {
    const bytes = this.bytesAt(SLOTS[name]);
    return bytes && new Uint32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
  }

  set(name: SummaryName, value: unknown): void {
    const slot = SLOTS[name];
    const kind = KINDS[slot];
    if (kind === 'names' && this.at(SLOTS.hasSecretName)) return;
    const bytes = kind && encodeValue(kind, value);
    this.put(slot, bytes ? (this.home?.hold(bytes) ?? bytes) : value);
  }

  /** A summary of the text with more redacted, stored within this one. Only the last variant is kept. */
  variant(key: string): Summary {
    let row = this.at(SLOTS.variant) as Row | undefined;
    if (row?.[0] !== key) this.put(SLOTS.variant, (row = [key, this.key]));
    const variant = new StoredSummary(row, this.home);
    variant.withholdNames();
    return variant;
  }

  /** For a file that holds another's secret, which may be one of its names. It also holds for later packs without that other file. */
  withholdNames(): void {
    if (this.at(SLOTS.hasSecretName)) return;
    this.put(SLOTS.hasSecretName, true);
    for (const [slot, kind] of LARGE_VALUES) if (kind === 'names') this.put(slot, null);
  }

  /** From now on it stands for this version of a file. */
  moveTo(home: Home, name: string, key: number): void {
    const row = this.ownRow();
    for (const [slot] of LARGE_VALUES)
      if (typeof this.at(slot) === 'number') {
        const bytes = this.bytesAt(slot);
        row[slot] = bytes ? home.hold(bytes) : null;
      }
    if (this.at(SLOTS.variant)) row[SLOTS.variant] = null;
    row[0] = name;
    row[1] = key;
    this.home = home;
    this.isUsed = home.isChanged = true;
  }

  /** The row to write. `place` stores a large value, and gives its offset. */
  written(place: (bytes: Uint8Array, seed: number) => number): Row {
    const row = this.copyOfRow();
    for (const [slot] of LARGE_VALUES) {
      if (this.at(slot) === undefined) continue;
      const bytes = this.bytesAt(slot);
      row[slot] = bytes ? place(bytes, this.seedOf(slot)) : null;
    }
    const variant = this.at(SLOTS.variant) as Row | undefined;
    if (variant) row[SLOTS.variant] = new StoredSummary(variant, this.home).written(place);
    return row;
  }

  /** Takes its row of a table that has reached the disk. */
  adopt(table: RowTable, index: number): void {
    const variant = this.at(SLOTS.variant) as Row | undefined;
    this.row = index;
    this.table = table;
    // A summary that `variant` has given out works on this very row.
    if (variant) this.ownRow()[SLOTS.variant] = Object.assign(variant, this.at(SLOTS.variant));
  }

  private at(slot: number): unknown {
    const { row } = this;
    if (typeof row === 'number') return (this.table as RowTable).valueAt(row, slot) ?? undefined;
    return slot < row.length ? (row[slot] ?? undefined) : undefined;
  }

  private copyOfRow(): Row {
    const { row } = this;
    return typeof row === 'number' ? (this.table as RowTable).rowAt(row, USUAL_SLOTS) : (row.slice() as Row);
  }

  private ownRow(): Row {
    if (typeof this.row !== 'number') return this.row;
    this.row = this.copyOfRow();
    this.table = undefined;
    return this.row;
  }

  private put(slot: number, value: unknown): void {
    if (this.at(slot) === (value ?? undefined)) return;
    const row = this.ownRow();
    while (row.length < slot) row.push(null);
    row[slot] = value;
    if (this.home) this.home.isChanged = true;
  }

  private bytesAt(slot: number): Uint8Array | undefined {
    const held = this.at(slot) as Uint8Array | number | undefined;
    if (typeof held !== 'number') return held;
    const bytes = this.home?.read(held, this.seedOf(slot));
    if (!bytes) this.ownRow()[slot] = null;
    return bytes;
  }

  /** Another process may have replaced the shard, with another file's value at the same offset. */
  private seedOf(slot: number): number {
    const { row } = this;
    const name = typeof row === 'number' ? this.table?.names[row] : row[0];
    return (this.key ^ (bucketOf(name ?? '') << 8) ^ slot) >>> 0;
  }
}
