import type { Source } from '../../input/item';
import { memoize } from '../../memoize';
import type { Span } from '../../sections/section';
import type { Cuttable } from '../keeper';
import { lineAt } from './plan';

interface Parent {
  readonly indent: number;
  readonly distance: number;
  readonly isList: boolean;
  children: number;
}

/** How much further off each next sibling lies, where one level down counts as 1. */
const ELEMENT_STEP = 2;
const KEY_STEP = 1 / 8;

/** JSON and YAML: the shape and the first elements, then ever more of each list. */
export function dataPlan({ source }: Cuttable): Iterable<Span>[] {
  return [spansOf(nearestFirst(source))];
}

/** The header and the first rows. */
export function tablePlan(text: Cuttable): Iterable<Span>[] {
  return [growingHead(text)];
}

/** A row ends where its quotes are closed, as a field may span lines. */
function* growingHead({ lines }: Cuttable): Generator<Span> {
  let quotes = 0;
  for (let end = 1; end <= lines.count; end++) {
    quotes += lines.text(end - 1, end).match(/(?<!\\)"/g)?.length ?? 0;
    if (quotes % 2 === 0) yield { start: 0, end };
  }
}

function* spansOf(indexes: Iterable<number>): Generator<Span> {
  for (const index of indexes) yield lineAt(index);
}

/** The lines by their distance from the top of the document. A closing bracket goes with its opening one. */
const nearestFirst = memoize(({ text }: Source): Uint32Array => {
  const root: Parent = { indent: -1, distance: 0, isList: false, children: 0 };
  const parents = [root];
  const distances = text
    .replace(/\n$/, '')
    .split('\n')
    .map((line) => {
      const start = line.search(/\S/);
      const first = line.charAt(start);
      if (start < 0 || first === '#' || first === '/') return Infinity;
      // A YAML list may stand level with its key.
      const isDash = first === '-' && line.charAt(start + 1) !== '-';
      const indent = start + (isDash ? 0.5 : 0);

      let closed = root;
      while ((parents.at(-1) ?? root).indent >= indent) closed = parents.pop() ?? root;
      if (first === '}' || first === ']') return closed.distance;
      const parent = parents.at(-1) ?? root;
      const distance =
        parent.distance + 1 + parent.children++ * (isDash || parent.isList ? ELEMENT_STEP : KEY_STEP);
      parents.push({ indent, distance, isList: line.trimEnd().endsWith('['), children: 0 });
      return distance;
    });
  const distanceOf = (index: number): number => Math.min(distances[index] ?? Infinity, Number.MAX_VALUE);
  return Uint32Array.from(distances.keys()).sort((a, b) => distanceOf(a) - distanceOf(b) || a - b);
});
