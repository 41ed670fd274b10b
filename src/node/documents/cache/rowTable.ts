/** A file's name, the version that it is of, and its values. Null stands for none. */
export type Row = [name: string, key: number, ...values: unknown[]];

/** What is stored as JSON. */
type Words = [names: string[], values: unknown[], label: unknown];

const FIRST_VALUE = 2;
const HEAD_BYTES = 8;

/**
 * Rows in typed arrays, which take half the memory of lists, and need no parsing. A cell holds a small whole number
 * itself, or else the complement of its value's index in `values`.
 */
export class RowTable {
  private constructor(
    readonly names: string[],
    private readonly values: unknown[],
    /** Any JSON data that is stored with the rows. */
    readonly label: unknown,
    private readonly width: number,
    private readonly keys: Float64Array,
    private readonly cells: Int32Array,
  ) {}

  static of(rows: readonly Row[], label: unknown): RowTable {
    const width = rows.reduce((most, { length }) => Math.max(most, length - FIRST_VALUE), 0);
    const cells = new Int32Array(rows.length * width).fill(~0);
    const indexes = new Map<unknown, number>([[null, 0]]);
    rows.forEach((row, index) => {
      for (let slot = FIRST_VALUE, at = index * width; slot < row.length; slot++, at++) {
        const value = row[slot] ?? null;
        if (typeof value === 'number' && (value & 0x7fffffff) === value) cells[at] = value;
        else if (value !== null) {
          if (!indexes.has(value)) indexes.set(value, indexes.size);
          cells[at] = ~(indexes.get(value) ?? 0);
        }
      }
    });
    const [names, keys] = [rows.map(([name]) => name), Float64Array.from(rows, ([, key]) => key)];
    return new RowTable(names, [...indexes.keys()], label, width, keys, cells);
  }

  /** The result shares no memory with `bytes`. */
  static fromBytes(bytes: Uint8Array): RowTable {
    const copy = (start: number, end: number): ArrayBuffer =>
      new Uint8Array(bytes.subarray(start, end)).buffer;
    const [count = 0, width = 0] = new Uint32Array(copy(0, HEAD_BYTES));
    const keysEnd = HEAD_BYTES + count * Float64Array.BYTES_PER_ELEMENT;
    const cellsEnd = keysEnd + count * width * Int32Array.BYTES_PER_ELEMENT;
    const words = JSON.parse(new TextDecoder().decode(bytes.subarray(cellsEnd))) as Words;
    const keys = new Float64Array(copy(HEAD_BYTES, keysEnd));
    return new RowTable(...words, width, keys, new Int32Array(copy(keysEnd, cellsEnd)));
  }

  toBytes(): Uint8Array {
    const { names, values, label, width, keys, cells } = this;
    const numbers = [Uint32Array.of(keys.length, width), keys, cells];
    const words = JSON.stringify([names, values, label] satisfies Words);
    return Buffer.concat([...numbers.map(({ buffer }) => Buffer.from(buffer)), Buffer.from(words)]);
  }

  keyAt(index: number): number {
    return this.keys[index] ?? 0;
  }

  valueAt(index: number, slot: number): unknown {
    if (slot - FIRST_VALUE >= this.width) return null;
    const cell = this.cells[index * this.width + slot - FIRST_VALUE] ?? ~0;
    return cell >= 0 ? cell : this.values[~cell];
  }

  /** A copy of at least `length` entries. */
  rowAt(index: number, length: number): Row {
    const row = new Array<unknown>(Math.max(length, FIRST_VALUE + this.width)).fill(null);
    row[0] = this.names[index];
    row[1] = this.keyAt(index);
    for (let slot = FIRST_VALUE; slot < row.length; slot++) row[slot] = this.valueAt(index, slot);
    return row as Row;
  }
}
