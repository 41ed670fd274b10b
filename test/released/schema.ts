import { expect } from 'vitest';

/** Expects that a JSON schema takes every value that the released one took. It may take more. */
export function expectToAccept(schema, released, name: string) {
  expect(schema, name).toBeDefined();
  const lost = (now, before) => [before ?? []].flat().filter((value) => ![now].flat().includes(value));
  expect(lost(schema.type, released.type), `types lost from ${name}`).toEqual([]);
  expect(lost(schema.enum, released.enum), `values lost from ${name}`).toEqual([]);
  expect(lost(released.required, schema.required), `newly required in ${name}`).toEqual([]);
  const least = ({ minimum, exclusiveMinimum }) => minimum ?? exclusiveMinimum ?? -Infinity;
  expect(least(schema), `minimum of ${name}`).toBeLessThanOrEqual(least(released));
  expect(schema.maximum ?? Infinity, `maximum of ${name}`).toBeGreaterThanOrEqual(
    released.maximum ?? Infinity,
  );
  if (released.items) expectToAccept(schema.items, released.items, `${name}[]`);
  for (const [key, property] of Object.entries(released.properties ?? {})) {
    expectToAccept(schema.properties?.[key], property, `${name}.${key}`);
  }
}
