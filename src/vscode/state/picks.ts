// Each keystroke asks for these several times, and listing 50,000 picks takes 20 ms or more.
import { memoize } from '../../engine/memoize';
import { pickedUris, watchedUris, type Selection } from '../../engine/selection/selection';

export const picksOf = memoize((selection: Selection): ReadonlySet<string> => new Set(pickedUris(selection)));

export const watchedOf = memoize(
  (selection: Selection): ReadonlySet<string> => new Set(watchedUris(selection)),
);
