import { add, setCap, setMapOnly, setPinned, type Selection } from '../engine/selection/selection';
import { wrongUsage } from './failure';
import { tokenCount, type Parsed } from './flags';
import { addPicks } from './inputs';
import { existingUri, pickOf } from './paths';

/** The flags that say how to treat a file or a folder. */
export const CHOICE_FLAGS = {
  pin: { type: 'string', multiple: true },
  outline: { type: 'string', multiple: true },
  cap: { type: 'string', multiple: true },
} as const;

type Values = Parsed<typeof CHOICE_FLAGS>['values'];

/** What the flags add to the selection. */
export function chosenUris({ pin = [], outline = [] }: Values): string[] {
  return [...outline.map(existingUri), ...pin.map((path) => pickOf(path).uri)];
}

export function withChoices(selection: Selection, { pin = [], outline = [], cap = [] }: Values): Selection {
  const pins = pin.map(pickOf);
  const outlines = outline.map(existingUri);
  const outlined = setMapOnly(addPicks(add(selection, outlines), pins), outlines, true);
  const pinned = pins.map(({ uri }) => uri);
  return cap.reduce(withCap, setPinned(outlined, pinned, true));
}

function withCap(selection: Selection, given: string): Selection {
  const [, path, tokens] = /^([^]+)=([^=]*)$/.exec(given) ?? [];
  if (path === undefined) {
    throw wrongUsage(`--cap must be PATH=TOKENS, such as docs=2k, not ${JSON.stringify(given)}.`);
  }
  return setCap(selection, [existingUri(path)], tokenCount('--cap', tokens, 1));
}
