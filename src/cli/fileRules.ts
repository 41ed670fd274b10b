import { add, type Selection, setCap, setMapOnly, setPinned } from '../engine/selection/selection';
import { type FlagValues, parseTokens, UsageError } from './flags';
import { addPicks } from './inputs';
import { existingUri, pickOf } from './paths';

/** The flags that say how to treat a file or a folder. */
export const RULE_FLAGS = {
  '--pin <path>...': 'Include this file or folder and never cut it.',
  '--outline <path>...': 'Include this file or folder in the map only.',
  '--cap <path=tokens>...': 'The most that this file or folder keeps.',
};

type Values = FlagValues<typeof RULE_FLAGS>;

export function urisAddedByRules({ pin = [], outline = [] }: Values): string[] {
  return [...outline.map(existingUri), ...pin.map((path) => pickOf(path).uri)];
}

export function withRules(selection: Selection, { pin = [], outline = [], cap = [] }: Values): Selection {
  const pins = pin.map(pickOf);
  const outlines = outline.map(existingUri);
  const outlined = setMapOnly(addPicks(add(selection, outlines), pins), outlines, true);
  const pinned = pins.map(({ uri }) => uri);
  return cap.reduce(withCap, setPinned(outlined, pinned, true));
}

function withCap(selection: Selection, given: string): Selection {
  const [, path, tokens] = /^([^]+)=([^=]*)$/.exec(given) ?? [];
  if (path === undefined) {
    throw new UsageError(`--cap must be PATH=TOKENS, such as docs=2k, not ${JSON.stringify(given)}.`);
  }
  return setCap(selection, [existingUri(path)], parseTokens('--cap', tokens, 1));
}
