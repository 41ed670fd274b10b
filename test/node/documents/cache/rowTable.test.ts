import fc from 'fast-check';
import { expect, test } from 'vitest';
import { type Row, RowTable } from '../../../../src/node/documents/cache/rowTable';

test('any rows come back from their bytes, wherever those lie', () => {
  const value = fc.oneof(
    fc.integer(),
    fc.maxSafeInteger(),
    fc.constantFrom(0.5, null, true, '', { a: [1] }),
    fc.string(),
  );
  const row = fc.tuple(fc.string({ unit: 'grapheme' }), fc.maxSafeNat(), fc.array(value, { maxLength: 6 }));
  const property = fc.property(fc.array(row), fc.nat(7), (given, shift) => {
    const rows = given.map(([name, key, values]): Row => [name, key, ...values]);
    const bytes = Buffer.concat([Buffer.alloc(shift), RowTable.of(rows, 'label').toBytes()]);
    const table = RowTable.fromBytes(bytes.subarray(shift));
    bytes.fill(0);
    expect(rows.map((_, at) => table.rowAt(at, 8))).toEqual(
      rows.map((one) => [...one, ...Array(8 - one.length).fill(null)]),
    );
    expect(table.label).toBe('label');
  });
  fc.assert(property, { seed: 16 });
});
