import type { Span } from '../../text/sections/section';
import type { Cuttable, Keeper, Step } from '../excerptBuilder';

/** What to keep of a text, most wanted first, in rounds. What does not fit is passed over. */
export type Plan = (text: Cuttable, keeper: Keeper) => Iterable<Iterable<Step>>;

export function lineAt(index: number): Span {
  return { start: index, end: index + 1 };
}

export function* linesIn({ start, end }: Span): Generator<Span> {
  for (let index = start; index < end; index++) yield lineAt(index);
}
