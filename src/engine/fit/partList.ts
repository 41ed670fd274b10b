import { boundsOf, type Excerpt, excerptOf, type PartialLine } from '../cut/excerpt';
import type { Span } from '../model/ranges';
import { wrap } from '../render/layout';
import type { Item } from '../text/item';
import type { Section } from '../text/sections/section';
import { prefixWithin } from '../tokens/truncate';
import { renderFile } from './draft';
import { cutInputOf, type FitContext } from './fitContext';

/** The bodies of the parts so far. Each has `capacity` tokens. */
export class PartList {
  readonly bodies = [''];
  private used = 0;

  constructor(readonly capacity: number) {}

  /** In the last part. */
  get left(): number {
    return this.capacity - this.used;
  }

  get isEmpty(): boolean {
    return this.used === 0;
  }

  /** To the last part if it fits there, and else to a new one. */
  add(text: string, tokens: number): void {
    if (text === '') return;
    if (tokens > this.left) this.startNewPart();
    this.bodies.push((this.bodies.pop() ?? '') + text);
    this.used += tokens;
  }

  /** Starts a new part, unless the last is empty. */
  startNewPart(): void {
    if (this.isEmpty) return;
    this.bodies.push('');
    this.used = 0;
  }
}

/** Adds a file that no one part can hold, breaking it between sections where it can. */
export async function addAcrossParts(
  list: PartList,
  context: FitContext,
  file: Item,
  excerpt: Excerpt,
): Promise<void> {
  const { lines, markers, sections } = await cutInputOf(context, file, true);
  const spans = boundsOf(excerpt) ?? [{ start: 0, end: lines.count }];
  const slice = (start: number, end: number): Excerpt => {
    const kept = spans
      .filter((span) => span.start < end && start < span.end)
      .map((span) => [Math.max(span.start, start) + 1, Math.min(span.end, end)] as const);
    return excerptOf(lines, kept, markers);
  };
  const costOf = ({ start, end }: Span): number => slice(start, end).cost + context.wrapperTokens(file);
  const nextLine = (from: number): number | undefined => {
    const span = spans.find(({ end }) => end > from);
    return span && Math.max(span.start, from);
  };

  for (let start = nextLine(0); start !== undefined;) {
    const from = start;
    // A line that a cap cut short goes by itself.
    const partial = excerpt.partial?.find(({ line }) => line > from);
    const stop = partial ? partial.line - 1 : lines.count;
    const maxEnd = lastTrue(from, stop, (end) => costOf({ start: from, end }) <= list.left);
    const end = breakBefore(maxEnd, from, sections, (section) => costOf(section) <= list.capacity);
    if (end > from) {
      list.add(renderFile(context, file, slice(from, end)), costOf({ start: from, end }));
      start = nextLine(end);
    } else if (list.isEmpty) {
      addLongLine(list, context, file, from, from === stop ? partial : undefined);
      start = nextLine(from + 1);
    }
    if (start !== undefined) list.startNewPart();
    await context.checkpoint();
  }
}

/** The start of the outermost section that `line` would break and that could stay whole; else `line`. */
function breakBefore(
  line: number,
  from: number,
  sections: readonly Section[],
  fitsAPart: (section: Section) => boolean,
): number {
  const broken = sections.find(({ start, end }) => start < line && line < end);
  if (!broken) return line;
  if (broken.start >= from && fitsAPart(broken)) return broken.start;
  return breakBefore(line, from, broken.children, fitsAPart);
}

/** Breaks one line between characters. Only its `partial` is wanted, if that is given. */
function addLongLine(
  list: PartList,
  context: FitContext,
  file: Item,
  index: number,
  partial?: PartialLine,
): void {
  const { markers, counter } = context;
  const lines = context.linesOf(file);
  const line = index + 1;
  const inOnePart = partial && renderFile(context, file, excerptOf(lines, [], markers, [partial]));
  if (inOnePart && counter.count(inOnePart) <= list.capacity) {
    list.add(inOnePart, counter.count(inOnePart));
    return;
  }
  const whole = lines.text(index, line).replace(/\n$/, '');
  const prefix = lines.prefixLength(index);
  const wanted = partial?.spans.map(({ start, end }) => ({
    start: start && start + prefix,
    end: end + prefix,
  }));
  const before = index > 0 ? markers.lines(1, index) : '';
  const after = line < lines.count ? markers.lines(line + 1, lines.count) : '';
  const blockOf = (text: string, isFirst: boolean, isLast: boolean): string => {
    const [start, end] = [isFirst ? '' : markers.startOfLine(line), isLast ? '\n' : markers.restOfLine(line)];
    return wrap(context.layout.file(file), before + start + text + end + after);
  };
  const capacity = list.capacity - counter.count(blockOf('', false, false));
  for (const { start, end } of wanted ?? [{ start: 0, end: whole.length }]) {
    for (let at = start; at < end;) {
      const rest = whole.slice(at, end);
      // One character with many marks on it can outgrow a part by itself.
      const text =
        prefixWithin(rest, capacity, counter, rest.length) || String.fromCodePoint(rest.codePointAt(0) ?? 0);
      const block = blockOf(text, at === 0, at + text.length === whole.length);
      list.add(block, counter.count(block));
      at += text.length;
    }
  }
}

/** The highest number up to `high` of which `predicate` is true, or `low`. */
function lastTrue(low: number, high: number, predicate: (value: number) => boolean): number {
  while (low < high) {
    const middle = (low + high + 1) >>> 1;
    if (predicate(middle)) low = middle;
    else high = middle - 1;
  }
  return low;
}
