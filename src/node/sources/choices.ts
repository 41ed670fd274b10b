import { nearest } from '../../engine/model/uris';
import { choiceFor, type Selection } from '../../engine/selection/selection';
import { capKey } from '../../engine/sets/merge';
import type { Cap, TextItem } from '../../engine/text/item';

export type Choices = Pick<TextItem, 'picked' | 'pinned' | 'mapOnly' | 'lines' | 'caps' | 'sets'>;

/** What the selection says about one of its files. */
export function choicesFor(selection: Selection, uri: string): Choices {
  const own = selection[uri];
  const sets = setsOf(selection, uri);
  const caps: Cap[] = [];
  const noteCap = (at: string): undefined => {
    // The user's cap on a place stands in for a set's, and an outer set's for an inner one's.
    const keys = sets ? [at, ...sets.map((set) => capKey(set, at))] : [at];
    const key = keys.find((candidate) => selection[candidate]?.cap !== undefined) ?? at;
    const tokens = selection[key]?.cap;
    if (tokens !== undefined) caps.push({ uri: key, tokens });
  };
  nearest(uri, noteCap);
  sets?.toReversed().forEach(noteCap);
  return {
    // A set is taxed as one, so what it names gets no precedence over the rest.
    picked: sets ? undefined : own?.picked,
    pinned: choiceFor(selection, uri, 'pinned'),
    mapOnly: choiceFor(selection, uri, 'mapOnly'),
    lines: own?.lines,
    caps: caps.length > 0 ? caps : undefined,
    sets,
  };
}

/** The saved sets that a file or folder came in through, outermost first. */
function setsOf(selection: Selection, uri: string): readonly string[] | undefined {
  return nearest(uri, (at) => (selection[at]?.picked || selection[at]?.sets ? selection[at] : undefined))
    ?.sets;
}
