// Decides where each hunk goes. A hunk with several places is placed only by evidence, never by a guess.
import { once } from '../model/memoize';
import type { Span } from '../model/ranges';
import { areSame, describeLines, hasWords, holds, type Hunk, Refusal } from './edit';
import { blockEnd, type LineSearch } from './search';

export interface Place extends Span {
  /** These lines are the hunk's result already. */
  readonly isDone?: boolean;
}

const MAX_NAMED_PLACES = 3;

/** For each hunk its place, or why it has none. `seen` gives the lines that the model was shown. */
export function placeHunks(
  search: LineSearch,
  hunks: readonly Hunk[],
  seen: () => readonly boolean[] | undefined,
): (Place | Refusal)[] {
  const found = hunks.map((hunk) => placesOf(search, hunk));
  let candidates = found.map(({ places }) => places);
  const settled = (at: number): Place | undefined =>
    candidates[at]?.length === 1 ? candidates[at][0] : undefined;
  const narrow = (rule: (places: readonly Place[], hunk: Hunk, at: number) => readonly Place[]): void => {
    candidates = hunks.map((hunk, at) => {
      const places = candidates[at] ?? [];
      const left = places.length > 1 ? rule(places, hunk, at) : [];
      return left.length > 0 ? left : places;
    });
  };
  const inOrder = (places: readonly Place[], hunk: Hunk, at: number): Place[] => {
    if (!hunk.isOrdered) return [];
    const above = hunks[at - 1]?.isOrdered ? candidates[at - 1]?.[0] : undefined;
    const below = hunks[at + 1]?.isOrdered ? candidates[at + 1]?.at(-1) : undefined;
    return places.filter(({ start }) => start > (above?.start ?? -1) && start < (below?.start ?? Infinity));
  };

  // How far the line numbers of the hunks that need none are off.
  const errors = hunks.flatMap(({ index }, at) => {
    const place = settled(at);
    return index === undefined || !place || place.isDone ? [] : place.start - index;
  });
  narrow((places, { atEnd }) =>
    atEnd ? places.filter(({ end }) => !search.lines.slice(end).some(hasWords)) : [],
  );
  narrow((places, { index }) => (index === undefined ? [] : byNumber(places, index, errors)));
  narrow((places, { headings = [] }) => underHeadings(search.lines, places, headings));
  narrow((places, hunk, at) => {
    // As many hunks with the same search as there are places: one for each, in order.
    const twins = hunks.flatMap(({ before }, other) => (areSame(before, hunk.before) ? other : []));
    return twins.length === places.length ? places.slice(twins.indexOf(at), twins.indexOf(at) + 1) : [];
  });
  narrow(inOrder);
  narrow(inOrder);
  const shown = once(seen);
  narrow((places) => places.filter(({ start, end }) => shown()?.slice(start, end).every(Boolean)));

  return hunks.map((hunk, at) => {
    const places = candidates[at] ?? [];
    const [first] = places;
    const { index, headings = [] } = hunk;
    // The search still matches somewhere, but its result stands where the line number points.
    const done =
      index === undefined || first?.start === index
        ? undefined
        : found[at]?.results.find(({ start }) => start === index);
    if (done) return { ...done, isDone: true };
    // The same, where the headings point.
    const headed = (some: readonly Place[] = []): readonly Place[] =>
      underHeadings(search.lines, some, headings);
    const [result] = headed(found[at]?.results);
    if (result && headed(places).length === 0 && hunk.after.length >= hunk.before.length)
      return { ...result, isDone: true };
    if (!first)
      return new Refusal('The lines that it looks for are not in the file.', search.nearest(hunk.before));
    if (places.length === 1 || places.every(({ isDone }) => isDone)) return first;
    const named = places.slice(0, MAX_NAMED_PLACES);
    const more = places.length > named.length ? ' and more' : '';
    return new Refusal(
      `The lines that it looks for are in several places: ${named.map(describeLines).join(', ')}${more}.`,
      named,
    );
  });
}

/** In the strictest tier that has either: the places of the search, and `results`, those of the replacement. */
function placesOf(
  { tiers, lines }: LineSearch,
  { before, after, atEnd }: Hunk,
): Record<'places' | 'results', readonly Place[]> {
  if (before.length === 0) {
    const isDone = areSame(lines.slice(-after.length), after);
    return {
      places:
        atEnd || lines.length === 0 || isDone ? [{ start: lines.length, end: lines.length, isDone }] : [],
      results: [],
    };
  }
  for (const [tier, find] of tiers.entries()) {
    const open = find(before);
    const results = after.some(hasWords)
      ? find(after).filter((result) => !open.some((place) => holds(place, result)))
      : [];
    if (open.length > 0) {
      // New lines may have been written with other white space than the answer's.
      const adds = after.filter(hasWords).length > before.filter(hasWords).length;
      const written = adds ? tiers.flatMap((any) => any(after)) : results;
      const isDone = (place: Span): boolean => written.some((result) => holds(result, place));
      return { places: open.map((place) => (isDone(place) ? { ...place, isDone: true } : place)), results };
    }
    // A looser match of the search that holds the result is a removal that is still to be made.
    const isPending = tiers
      .slice(tier + 1)
      .some((loose) =>
        loose(before).some((place) =>
          results.some((result) => holds(place, result) && !holds(result, place)),
        ),
      );
    const isDistinct = results.length === 1 || after.filter(hasWords).length > 1;
    if (results.length > 0 && isDistinct && !isPending)
      return { places: results.map((result) => ({ ...result, isDone: true })), results };
  }
  return { places: [], results: [] };
}

/** Right numbers pick their place. Rough ones pick a place only if every other is much further off. */
function byNumber(places: readonly Place[], index: number, errors: readonly number[]): Place[] {
  const [nearest, next] = places
    .map((place) => ({ place, distance: Math.abs(place.start - index) }))
    .sort((a, b) => a.distance - b.distance);
  if (!nearest || !next) return [];
  const worst = Math.max(nearest.distance, ...errors.map(Math.abs));
  // Models write 1 when they do not know.
  const isClear = worst === 0 || (index > 0 && worst <= 30 && next.distance > 4 * worst + 30);
  return isClear ? [nearest.place] : [];
}

function underHeadings(
  lines: readonly string[],
  places: readonly Place[],
  headings: readonly string[],
): readonly Place[] {
  if (headings.length === 0) return [];
  let scopes: Span[] = [{ start: 0, end: lines.length }];
  for (const heading of headings) {
    const inScope = lines.flatMap((line, at) =>
      line.trim().startsWith(heading) && scopes.some(({ start, end }) => start <= at && at < end) ? at : [],
    );
    const exact = inScope.filter((at) => lines[at]?.trim() === heading);
    scopes = (exact.length > 0 ? exact : inScope).map((start) => ({ start, end: blockEnd(lines, start) }));
  }
  return places.filter((place) =>
    scopes.some(({ start, end }) => start <= place.start && place.start <= end),
  );
}
