import { excerptOf, wholeExcerpt, type Excerpt } from '../cut/excerpt';
import type { Lines } from '../cut/lines';
import type { Markers } from '../cut/markers';
import type { TextItem } from '../input/item';
import type { LineRange } from './report';

/** All of a file, or the lines that were asked for. Undefined if it has none of them. */
export function askedExcerpt(file: TextItem, lines: Lines, markers: Markers): Excerpt | undefined {
  if (!file.lines) return wholeExcerpt(lines);
  const kept = file.lines
    .filter(([first]) => first <= lines.count)
    .map(([first, last]): LineRange => [first, Math.min(last, lines.count)]);
  return kept.length > 0 ? excerptOf(lines, kept, markers) : undefined;
}
