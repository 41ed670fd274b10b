import { hasMarkerLookalike } from '../cut/markers';
import { hasFileTag } from '../render/layout';
import type { Document } from '../text/document';

/** Whether a file holds text that looks like one of our tags or markers. */
export function hasLookalike(document: Document): boolean {
  return document.summarised('lookalike', () => {
    const text = document.peek();
    return hasFileTag(text) || hasMarkerLookalike(text);
  });
}
