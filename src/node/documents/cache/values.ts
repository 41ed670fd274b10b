// The large values of a summary as bytes.

/** `numbers` and `totals` are a `Uint32Array`, the latter a rising one. `data` is JSON, and `names` JSON that quotes the file's names. */
export type LargeKind = 'numbers' | 'totals' | 'data' | 'names';

/** A step of the totals is one byte, or this byte and then four. */
const LONG_STEP = 255;

export function encodeValue(kind: LargeKind, value: unknown): Uint8Array {
  if (kind === 'data' || kind === 'names') return new TextEncoder().encode(JSON.stringify(value));
  const numbers = value as Uint32Array;
  return kind === 'totals'
    ? stepsOf(numbers)
    : new Uint8Array(numbers.buffer, numbers.byteOffset, numbers.byteLength);
}

/** The result shares no memory with `bytes`. */
export function decodeValue(kind: LargeKind, bytes: Uint8Array): unknown {
  if (kind === 'data' || kind === 'names')
    return JSON.parse(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString());
  return kind === 'totals' ? totalsOf(bytes) : new Uint32Array(new Uint8Array(bytes).buffer);
}

function stepsOf(totals: Uint32Array): Uint8Array {
  const stepAt = (at: number): number => (totals[at] ?? 0) - (totals[at - 1] ?? 0);
  let size = 0;
  for (let at = 1; at < totals.length; at++) size += stepAt(at) < LONG_STEP ? 1 : 5;
  const bytes = Buffer.allocUnsafe(size);
  for (let at = 1, end = 0; at < totals.length; at++) {
    const step = stepAt(at);
    bytes[end++] = Math.min(step, LONG_STEP);
    if (step >= LONG_STEP) end = bytes.writeUInt32LE(step, end);
  }
  return bytes;
}

function totalsOf(steps: Uint8Array): Uint32Array {
  const view = new DataView(steps.buffer, steps.byteOffset, steps.length);
  const totals = new Uint32Array(steps.length + 1);
  let line = 0;
  for (let at = 0, total = 0; at < steps.length; at++) {
    if (steps[at] !== LONG_STEP) total += steps[at] ?? 0;
    else total += view.getUint32((at += 4) - 3, true);
    totals[++line] = total;
  }
  return totals.subarray(0, line + 1);
}
