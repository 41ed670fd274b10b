import { joinRanges } from '../model/ranges';
import { picksOf } from '../selection/picks';
import { add, choiceFor, isCovered, type Rule, type Selection } from '../selection/selection';
import type { MentionedFile } from './mentionedFiles';

/** Picks each file, or its lines. Adding takes nothing away: a file that is there whole stays whole. */
export function addFound(selection: Selection, files: readonly MentionedFile[]): Selection {
  const picks = picksOf(selection);
  const uris = files.map(({ uri }) => uri);
  const rules: Record<string, Rule> = { ...add(selection, uris) };
  for (const { uri, lines } of files) {
    const earlier = selection[uri]?.lines;
    const isWhole = !earlier && isCovered(uri, picks) && choiceFor(selection, uri, 'state') === 'ticked';
    if (lines && !isWhole) rules[uri] = { ...rules[uri], lines: joinRanges([...(earlier ?? []), ...lines]) };
  }
  return rules;
}
