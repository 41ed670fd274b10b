import type { Cap, TextItem } from '../engine/input/item';
import { choiceFor, type Selection } from '../engine/selection/selection';
import { nearest } from '../engine/selection/uris';

type Choices = Pick<TextItem, 'picked' | 'pinned' | 'mapOnly' | 'lines' | 'caps' | 'sets'>;

/** What the selection says about one of its files. */
export function choicesFor(selection: Selection, uri: string): Choices {
  const own = selection[uri];
  const sets = nearest(uri, (at) => (selection[at]?.picked ? selection[at] : undefined))?.sets;
  const caps: Cap[] = [];
  const noteCap = (at: string): undefined => {
    const tokens = selection[at]?.cap;
    if (tokens !== undefined) caps.push({ uri: at, tokens });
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
