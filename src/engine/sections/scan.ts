import type { TextItem } from '../input/item';
import type { Section } from './section';

/** A file's sections by a cheap look at its lines. */
export function scanSections({ source }: TextItem): readonly Section[] {
  return [{ kind: 'text', start: 0, end: source.text.replace(/\n$/, '').split('\n').length, children: [] }];
}
