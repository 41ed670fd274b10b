import { type Excerpt, excerptOf, wholeExcerpt } from '../cut/excerpt';
import type { Markers } from '../cut/markers';
import type { LineRange } from '../model/report';
import type { TextItem } from '../text/item';
import type { Lines } from '../text/lines';

/** All of a file, or the lines that were asked for. Undefined if it has none of them. */
export function askedExcerpt(file: TextItem, lines: Lines, markers: Markers): Excerpt | undefined {
  if (!file.lines) return wholeExcerpt(lines);
  const kept = file.lines
    .filter(([first]) => first <= lines.count)
    .map(([first, last]): LineRange => [first, Math.min(last, lines.count)]);
  return kept.length > 0 ? excerptOf(lines, kept, markers) : undefined;
}
