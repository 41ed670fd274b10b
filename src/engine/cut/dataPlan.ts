import { lineSpan, type Span } from '../model/ranges';
import { Document } from '../text/document';
import type { CutInput, PlannedSpan } from './excerptBuilder';

interface DataNode extends Span {
  closer?: Span;
  readonly indent: number;
  readonly distance: number;
  readonly isList: boolean;
  children: number;
}

/** How much further off each next sibling lies, where one level down counts as 1. */
export const ELEMENT_STEP = 2;
export const KEY_STEP = 1 / 8;

/** Bounds the memory for a giant file. A cut that keeps more lines than these reads on from the top. */
const MAX_PLANNED_LINES = 100_000;

/** JSON and YAML: the shape and the first elements, then ever more of each list. */
export function dataPlan({ document }: CutInput): Iterable<PlannedSpan>[] {
  return [document.derived(nearestFirst)];
}

/** The header and the first rows. */
export function tablePlan(text: CutInput): Iterable<Span>[] {
  return [growingHead(text)];
}

/** A row ends where its quotes are closed, as a field may span lines. */
function* growingHead({ lines }: CutInput): Generator<Span> {
  let quotes = 0;
  for (let end = 1; end <= lines.count; end++) {
    quotes += lines.text(end - 1, end).match(/(?<!\\)"/g)?.length ?? 0;
    if (quotes % 2 === 0) yield { start: 0, end };
  }
}

/** The keys and elements by their distance from the top of the document, and last the comments. */
function nearestFirst(document: Document): PlannedSpan[] {
  const root: DataNode = { ...lineSpan(0), indent: -1, distance: 0, isList: false, children: 0 };
  const parents = [root];
  const nodes: DataNode[] = [];
  const comments: Span[] = [];
  let maxDistance = Infinity;
  /** Of the last line, if it lay too far off. What is nested in it lies further still. */
  let farIndent = Infinity;
  const keepNearest = (): void => {
    nodes.sort((a, b) => a.distance - b.distance);
    maxDistance = nodes.splice(MAX_PLANNED_LINES)[0]?.distance ?? maxDistance;
  };
  for (let index = 0; index < document.lineCount; index++) {
    const line = document.line(index);
    const start = line.search(/\S/);
    const first = line.charAt(start);
    const isComment = first === '#' || first === '/';
    if (isComment && comments.length < MAX_PLANNED_LINES) comments.push(lineSpan(index));
    if (start < 0 || isComment) continue;
    // A YAML list may stand level with its key.
    const isDash = first === '-' && line.charAt(start + 1) !== '-';
    const indent = start + (isDash ? 0.5 : 0);
    if (indent > farIndent) continue;
    farIndent = Infinity;

    let closed: DataNode | undefined;
    while ((parents.at(-1) ?? root).indent >= indent) closed = parents.pop();
    const parent = parents.at(-1) ?? root;
    const opens = /[[{]\s*$/.test(line.slice(-4));
    if (closed && (first === '}' || first === ']')) {
      closed.closer = lineSpan(index);
      if (!opens) continue;
    }
    const step = isDash || parent.isList ? ELEMENT_STEP : KEY_STEP;
    const distance = parent.distance + 1 + parent.children++ * step;
    if (distance >= maxDistance) {
      farIndent = indent;
      continue;
    }
    const node = {
      start: index,
      end: index + 1,
      indent,
      distance,
      isList: line.trimEnd().endsWith('['),
      children: 0,
    };
    nodes.push(node);
    if (nodes.length === 2 * MAX_PLANNED_LINES) keepNearest();
    parents.push(node);
  }
  keepNearest();
  return [...nodes, ...comments];
}
