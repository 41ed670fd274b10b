import { isRecord } from '../../../providers/json';
import { type ConnectionEntry, EDITOR_NAME, type ModelEntry } from '../../services/settings/parseConnections';

// Edits of `contextFit.connections` as it is written, not as parsed, so that an invalid entry is not lost.

export function withModel(
  written: readonly unknown[],
  { name, api, url }: Omit<ConnectionEntry, 'models'>,
  model: ModelEntry,
): unknown[] {
  if (!written.some((entry) => isNamed(entry, name)))
    return [...written, { name, api, url, models: [model] }];
  return written.map((entry) =>
    isRecord(entry) && isNamed(entry, name)
      ? { ...entry, models: [...modelsOf(entry).filter((other) => !hasId(other, model.id)), model] }
      : entry,
  );
}

export function withoutConnection(written: readonly unknown[], name: string): unknown[] {
  return written.filter((entry) => !isNamed(entry, name));
}

/** `wanted`, numbered if a connection has that name already. */
export function freeName(written: readonly unknown[], wanted: string): string {
  for (let number = 1; ; number++) {
    const name = number === 1 ? wanted : `${wanted}-${number}`;
    if (name !== EDITOR_NAME && !written.some((entry) => isNamed(entry, name))) return name;
  }
}

function modelsOf({ models }: Record<string, unknown>): unknown[] {
  return Array.isArray(models) ? models : [];
}

function isNamed(entry: unknown, name: string): boolean {
  return isRecord(entry) && String(entry.name).trim().toLowerCase() === name.toLowerCase();
}

function hasId(model: unknown, id: string): boolean {
  return isRecord(model) && String(model.id).trim() === id;
}
