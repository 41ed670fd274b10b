import { sum } from '../model/numbers';
import {
  firstEndingAfter,
  insertSpan,
  type LineRange,
  overlaps,
  type Span,
  subtractSpans,
} from '../model/ranges';
import { Document } from '../text/document';
import type { Lines } from '../text/lines';
import type { Section } from '../text/sections/section';
import type { Excerpt } from './excerpt';
import type { Markers } from './markers';

/** One text, ready to be cut. */
export interface CutInput {
  readonly path: string;
  readonly document: Document;
  readonly lines: Lines;
  readonly sections: readonly Section[];
  readonly markers: Markers;

  /** If given, no other lines may be kept. */
  readonly bounds?: readonly Span[];
  /** The characters within its long lines that the task names, best first. */
  readonly matches?: () => readonly (Span & { readonly line: number })[];
}

/** Lines to keep, maybe with others that belong to them, such as a closing bracket: both or neither. */
export interface PlannedSpan extends Span {
  readonly closer?: Span;
}

/**
 * The lines kept of one text so far, and what they cost with their markers. Whatever is kept brings along
 * the headers and guards around it, and any gap beside it that is no longer than its marker would be.
 */
export class ExcerptBuilder {
  /** In order. */
  private readonly gaps: Span[];
  private readonly outOfBounds: readonly Span[];
  private spent: number;

  /** `kept` is taken as it is, from an earlier excerpt of the same text. */
  constructor(
    private readonly text: CutInput,
    kept: readonly LineRange[] = [],
  ) {
    const all = { start: 0, end: text.lines.count };
    const spans = kept.map(([first, last]) => ({ start: first - 1, end: last }));
    this.gaps = subtractSpans([all], spans);
    this.outOfBounds = text.bounds ? subtractSpans([all], text.bounds) : [];
    this.spent = text.lines.tokens(0, all.end) - this.tokensSavedBy(this.gaps);
  }

  /** The kept lines and the markers. */
  get cost(): number {
    return this.spent;
  }

  /** What is not kept but may be, in order. */
  get omitted(): readonly Span[] {
    return this.withinBounds(this.gaps);
  }

  /** Keeps `span` unless that would exceed `limit` or add a cut beyond `maxCuts`, and says whether it is kept. */
  keep(span: PlannedSpan, limit = Infinity, maxCuts = Infinity): boolean {
    const { closer } = span;
    if (!this.omitsAny(span) && !(closer && this.omitsAny(closer))) return true;
    if (!closer && this.outOfBounds.length === 0 && this.spent + this.minAddedCost(span) > limit)
      return false;

    const inContext: Span[] = [];
    for (const part of this.withinBounds(closer ? [span, closer] : [span]))
      addWithContext(inContext, part, this.text.sections);
    const spans: Span[] = [];
    let end = 0;
    for (const part of this.withinBounds(inContext)) {
      if (!overlaps(this.gaps, part)) continue;
      insertSpan(spans, part);
      end = Math.max(end, part.end);
    }
    const first = firstEndingAfter(this.gaps, spans[0]?.start ?? 0);
    const before = this.gaps.slice(first, firstEndingAfter(this.gaps, end - 1) + 1);
    const after = subtractSpans(before, spans).filter(
      (gap) => isWorthAMarker(this.text, gap) || overlaps(this.outOfBounds, gap),
    );
    const cost = this.spent + this.tokensSavedBy(before) - this.tokensSavedBy(after);
    const cuts = this.gaps.length + after.length - before.length;
    if (cost > limit || cuts > Math.max(maxCuts, this.gaps.length)) return false;
    this.gaps.splice(first, before.length, ...after);
    this.spent = cost;
    return true;
  }

  /** Undefined while nothing is kept. */
  excerpt(): Excerpt | undefined {
    const { lines } = this.text;
    const spans = subtractSpans([{ start: 0, end: lines.count }], this.gaps);
    if (spans.length === 0 && lines.count > 0) return undefined;
    return {
      kept: spans.map(({ start, end }) => [start + 1, end]),
      tokens: sum(spans.map(({ start, end }) => lines.tokens(start, end))),
      cost: this.spent,
      whole: this.gaps.length === 0,
    };
  }

  /** Whether any of the lines is not kept but may be. */
  omitsAny(span: Span): boolean {
    if (this.outOfBounds.length === 0) return overlaps(this.gaps, span);
    return this.withinBounds([span]).some((part) => overlaps(this.gaps, part));
  }

  /** A quick bound on what keeping it adds. Once a small allowance is nearly spent, it turns most spans away. */
  private minAddedCost({ start, end }: Span): number {
    const gap = this.gaps[firstEndingAfter(this.gaps, start)];
    if (!gap || gap.start > start || gap.end < end) return -Infinity;
    const { lines, markers } = this.text;
    const marker = markers.tokens(1, 1);
    const beside =
      Math.min(lines.tokens(gap.start, start), marker) + Math.min(lines.tokens(end, gap.end), marker);
    return lines.tokens(start, end) + beside - markers.tokens(gap.start + 1, gap.end);
  }

  private withinBounds(spans: readonly Span[]): readonly Span[] {
    return this.outOfBounds.length > 0 ? subtractSpans(spans, this.outOfBounds) : spans;
  }

  private tokensSavedBy(gaps: readonly Span[]): number {
    const { lines, markers } = this.text;
    let saved = 0;
    for (const { start, end } of gaps) saved += lines.tokens(start, end) - markers.tokens(start + 1, end);
    return saved;
  }
}

/** No marker is longer than what it replaces, in tokens or in characters. */
export function isWorthAMarker({ lines, markers }: CutInput, { start, end }: Span): boolean {
  if (lines.tokens(start, end) <= markers.tokens(start + 1, end)) return false;
  const characters = lines.length(start, end) - lines.prefixLength(start) * (end - start);
  return characters > markers.maxLength || characters > markers.lines(start + 1, end).length;
}

/** Adds the span, and the header, guard and opener of every section that it covers in part. */
function addWithContext(spans: Span[], span: Span, sections: readonly Section[]): void {
  spans.push(span);
  for (const line of span.end - span.start > 1 ? [span.start, span.end - 1] : [span.start]) {
    for (let at = sectionAt(sections, line); at; at = innerSectionAt(at, line)) {
      if (at.opener) spans.push(at.opener);
      if (span.start <= at.start && at.end <= span.end) break;
      if (at.header) spans.push(at.header);
      // A guard is of no use without its statement.
      if (at.safetyComment) spans.push(at.header || at.children.length > 0 ? at.safetyComment : at);
    }
  }
}

/** A header is not looked into, so that keeping it does not scan the body. */
function innerSectionAt(section: Section, line: number): Section | undefined {
  const { header } = section;
  return header && header.start <= line && line < header.end ? undefined : sectionAt(section.children, line);
}

function sectionAt(siblings: readonly Section[], line: number): Section | undefined {
  const section = siblings[firstEndingAfter(siblings, line)];
  return section && section.start <= line ? section : undefined;
}

/** What to keep of a text, most wanted first, in rounds. What does not fit is passed over. */
export type CutPlan = (text: CutInput, builder: ExcerptBuilder) => Iterable<Iterable<PlannedSpan>>;
