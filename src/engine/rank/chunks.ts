import type { Span } from '../model/ranges';
import { Document } from '../text/document';
import type { Item } from '../text/item';
import type { Section } from '../text/sections/section';

/** Lines that are embedded as one. */
export interface Chunk extends Span {
  /** What the model sees: the lines, after the header that encloses them, without indentation. */
  readonly text: string;
}

/** In characters: about 250 tokens, which is what the smallest common models were trained on. */
export const CHUNK_LENGTH = 1_000;
const HEADER_LENGTH = 120;
/** So little, such as a signature, goes with the start of what follows it. */
const MIN_FLUSHED_LENGTH = 250;

/** A file in chunks that begin and end with sections where they can, so an edit changes few of them. */
export function chunksOf(file: Item): readonly Chunk[] {
  return file.document.derived(splitIntoChunks);
}

function splitIntoChunks(document: Document): Chunk[] {
  const starts = document.lineStarts;
  const textOf = ({ start, end }: Span): string => document.slice(start, end);
  const length = (start: number, end: number): number => (starts[end] ?? 0) - (starts[start] ?? 0);
  const fits = (start: number, end: number): boolean => length(start, end) <= CHUNK_LENGTH;
  const chunks: Chunk[] = [];

  function add(span: Span, header: Span | undefined): void {
    const body = collapseWhitespace(textOf(span), CHUNK_LENGTH);
    if (!/\p{L}/u.test(body)) return;
    const lead =
      header && header.end <= span.start ? `${collapseWhitespace(textOf(header), HEADER_LENGTH)}\n` : '';
    chunks.push({ ...span, text: lead + body });
  }

  function fill(span: Span, sections: readonly Section[], header?: Span): void {
    let start = span.start;
    let end = span.start;
    const flush = (): void => {
      add({ start, end }, header);
      start = end;
    };
    const growTo = (next: number): void => {
      if (!fits(start, next)) flush();
      end = next;
    };
    for (const section of sections) {
      while (end < section.start) growTo(end + 1);
      if (section.kind !== 'licence' && fits(section.start, section.end)) {
        growTo(section.end);
        continue;
      }
      const isLicence = section.kind === 'licence';
      if (isLicence || length(start, end) > MIN_FLUSHED_LENGTH) flush();
      // A name says more than the `if` or `for` below it.
      const enclosingHeader =
        section.kind === 'block' ? (header ?? section.header) : (section.header ?? header);
      if (!isLicence) fill({ start, end: section.end }, section.children, enclosingHeader);
      start = end = section.end;
    }
    while (end < span.end) growTo(end + 1);
    flush();
  }

  fill({ start: 0, end: starts.length - 1 }, document.sections);
  return chunks;
}

function collapseWhitespace(text: string, length: number): string {
  return text
    .replace(/\s+/g, (space) => (space.includes('\n') ? '\n' : ' '))
    .trim()
    .slice(0, length);
}
