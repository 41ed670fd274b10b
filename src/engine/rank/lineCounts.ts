/** Each entry is a key of 26 bits above a count of 6. */
export type WordIndex = Uint32Array;

export const COUNT_BITS = 6;
const MAX_STORED = (1 << COUNT_BITS) - 1;
/** Larger counts are kept to a fifth or so. */
const MAX_EXACT_COUNT = 40;
const [MIN_SLOTS, MAX_FIRST_SLOTS] = [1 << 7, 1 << 14];
const CHARACTERS_PER_SLOT = 4;

/** An open-addressed hash table of how many lines of a text have each key. */
export class LineCounts {
  line = 1;
  /** By slot: the key, its count and its last line. */
  private slots = new Int32Array(3 * MAX_FIRST_SLOTS);
  private mask = 0;
  private size = 0;

  /** Starts on a text of this length. A small table stays in the processor's cache. */
  clear(length: number): void {
    let slots = MIN_SLOTS;
    while (slots < MAX_FIRST_SLOTS && slots * CHARACTERS_PER_SLOT < length) slots *= 2;
    this.slots.fill(0, 0, 3 * slots);
    this.mask = slots - 1;
    this.size = 0;
    this.line = 1;
  }

  add(key: number): void {
    const { slots, line } = this;
    const slot = this.slotOf(key);
    if (slots[slot + 2] === line) return;
    const count = slots[slot + 1] ?? 0;
    slots[slot] = key;
    slots[slot + 1] = count + 1;
    slots[slot + 2] = line;
    if (count === 0 && 3 * ++this.size > 2 * this.mask) this.grow();
  }

  /** In the order of the slots, since that of first use would tell much of the text. */
  take(): WordIndex {
    const { slots, size } = this;
    const index = new Uint32Array(size);
    for (let slot = 0, at = 0; at < size; slot += 3) {
      const count = slots[slot + 1] ?? 0;
      // An empty slot is written too, and then overwritten: a branch here would be mispredicted half the time.
      index[at] = ((slots[slot] ?? 0) << COUNT_BITS) | (count <= MAX_EXACT_COUNT ? count : roughCount(count));
      at += -count >>> 31;
    }
    return index;
  }

  private slotOf(key: number): number {
    const { slots, mask } = this;
    let at = key & mask;
    while (slots[3 * at] !== key && slots[3 * at + 1] !== 0) at = (at + 1) & mask;
    return 3 * at;
  }

  private grow(): void {
    const old = this.slots.slice(0, 3 * (this.mask + 1));
    this.mask = this.mask * 4 + 3;
    if (this.slots.length < 4 * old.length) this.slots = new Int32Array(4 * old.length);
    const slots = this.slots.fill(0, 0, 4 * old.length);
    for (let from = 0; from < old.length; from += 3) {
      if (old[from + 1] === 0) continue;
      const to = this.slotOf(old[from] ?? 0);
      for (let field = 0; field < 3; field++) slots[to + field] = old[from + field] ?? 0;
    }
  }
}

export function countOf(entry: number): number {
  const stored = entry & MAX_STORED;
  return stored <= MAX_EXACT_COUNT ? stored : MAX_EXACT_COUNT * 2 ** ((stored - MAX_EXACT_COUNT) / 4);
}

function roughCount(count: number): number {
  return Math.min(MAX_STORED, MAX_EXACT_COUNT + Math.round(4 * Math.log2(count / MAX_EXACT_COUNT)));
}
