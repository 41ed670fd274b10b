// Settings that are lists of objects, such as custom models. One bad entry does not spoil the others.
import * as z from 'zod/mini';
import { firstIssue } from './validation';

/**
 * The schema of one entry. Unknown fields are refused, since a misspelt limit would otherwise go unnoticed.
 * `explainUnknown` may say something better about them than which fields there are.
 */
export function entryOf<Shape extends z.core.$ZodShape>(
  shape: Shape,
  example: string,
  explainUnknown?: (fields: readonly string[]) => string | undefined,
): z.ZodMiniObject<Shape, z.core.$strict> {
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? (explainUnknown?.(issue.keys) ??
          `${JSON.stringify(issue.keys[0])} is not one of the fields ${Object.keys(shape).join(', ')}`)
        : `it must be an object like ${example}`,
  });
}

interface ListSetting<Entry, Id> {
  readonly entry: z.ZodMiniType<Entry> & { readonly shape: z.core.$ZodShape };
  /** The field that names an entry. No two entries may have the same, whatever its case. */
  readonly idField: Id;
  readonly example: string;
}

/** Each bad entry is left out, with one line that says why. */
export function parseList<Id extends string, Entry extends Record<Id, string>>(
  key: string,
  value: unknown,
  { entry, idField, example }: ListSetting<Entry, Id>,
): { entries: Entry[]; problems: string[] } {
  const list = value ?? [];
  if (!Array.isArray(list)) return { entries: [], problems: [`${key} must be a list like [${example}].`] };

  const entries = new Map<string, Entry>();
  const problems: string[] = [];
  for (const [index, given] of list.entries()) {
    const { data, error } = entry.safeParse(given);
    const id = data?.[idField].toLowerCase() ?? '';
    if (data && !entries.has(id)) {
      entries.set(id, data);
      continue;
    }
    const name = z.object({ [idField]: entry.shape[idField] }).safeParse(given).data?.[idField];
    const label = `entry ${index + 1}${name ? ` (${JSON.stringify(name)})` : ''}`;
    const reason = error ? describe(firstIssue(error)) : `an earlier entry has the same ${idField}`;
    problems.push(`${key}: ${label} is left out: ${reason}.`);
  }
  return { entries: [...entries.values()], problems };
}

/** The path `['models', 0, 'id']` gives `in its model 1, "id" …`. */
function describe({ path, message }: z.core.$ZodIssue): string {
  const [list, index] = path;
  const field = path.at(-1);
  const place = typeof index === 'number' ? `in its ${String(list).replace(/s$/, '')} ${index + 1}, ` : '';
  return place + (typeof field === 'string' ? `"${field}" ${message}` : message);
}
