import { joinRanges } from '../model/ranges';
import { isWithin, nearest } from '../model/uris';
import { isOriginUri } from '../selection/origin';
import { pickedUris, picksOf } from '../selection/picks';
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

/** Just the files and lines that a model asked for, under the names that a pack of `selection` gave them. */
export function requestedSelection(
  selection: Selection,
  requested: readonly MentionedFile[],
  roots: readonly string[],
): Selection {
  const rules: Record<string, Rule> = {};
  // What lies outside the workspace is numbered among all such picks.
  for (const uri of pickedUris(selection)) {
    const isInside = isOriginUri(uri) || roots.some((root) => isWithin(uri, root));
    if (!isInside) rules[uri] = { picked: true, state: 'removed' };
  }
  for (const { uri, lines } of requested) {
    const own: Rule = { state: 'ticked', lines, allowedSecrets: choiceFor(selection, uri, 'allowedSecrets') };
    const pick = nearest(uri, (at) => (selection[at]?.origin ? at : undefined)) ?? uri;
    // Of a diff, only the parts that were asked for.
    rules[pick] = { picked: true, state: 'unticked', origin: selection[pick]?.origin };
    rules[uri] = { ...rules[uri], ...own };
  }
  return rules;
}
