import type { SavedSet, SavedSets } from './schema';

export function containedSets({ include }: SavedSet): string[] {
  return include.flatMap((entry) => (typeof entry === 'string' ? [] : (entry.set ?? [])));
}

/** The other sets that name this one. */
export function setsUsing(sets: SavedSets, name: string): string[] {
  return [...sets].flatMap(([user, set]) =>
    user !== name && containedSets(set).includes(name) ? [user] : [],
  );
}

/** The shortest way from a set back to itself, such as a, b, a. */
export function cycleThrough(sets: SavedSets, name: string): string[] | undefined {
  const trails = new Map([[name, [name]]]);
  for (const [at, trail] of trails) {
    for (const inner of containedSets(sets.get(at) ?? { include: [] })) {
      if (inner === name) return [...trail, name];
      if (!trails.has(inner)) trails.set(inner, [...trail, inner]);
    }
  }
  return undefined;
}
