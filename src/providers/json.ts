// Lenient readers for a server's JSON. Servers differ, so a field that is missing or of another type is undefined.

export function tryParseJson(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function valueAt(value: unknown, ...path: string[]): unknown {
  return path.reduce((inner, name) => (isRecord(inner) ? inner[name] : undefined), value);
}

/** An empty string counts as missing. */
export function stringAt(value: unknown, ...path: string[]): string | undefined {
  const found = valueAt(value, ...path);
  return typeof found === 'string' && found !== '' ? found : undefined;
}

export function arrayAt(value: unknown, ...path: string[]): unknown[] | undefined {
  const found = valueAt(value, ...path);
  return Array.isArray(found) ? found : undefined;
}

/** A positive integer. Servers write an unknown count as null, 0 or -1. */
export function countAt(value: unknown, ...path: string[]): number | undefined {
  const found = Number(valueAt(value, ...path));
  return Number.isSafeInteger(found) && found > 0 ? found : undefined;
}

/** For tool arguments: a model may write ones that are not an object, but no API accepts those back. */
export function objectOrEmpty(value: unknown): object {
  return isRecord(value) ? value : {};
}
