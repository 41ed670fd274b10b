import { joinRanges } from '../model/ranges';
import { isWithin, nearest } from '../model/uris';
import { isOriginUri } from '../selection/origin';
import { pickedUris, picksOf, withChanges } from '../selection/picks';
import { add, choiceFor, isCovered, type Rule, type Selection } from '../selection/selection';
import type { MentionedFile } from './mentionedFiles';

/** Adds each file, or its lines, to the selection. A file that is already selected whole stays whole. */
export function addFound(selection: Selection, files: readonly MentionedFile[]): Selection {
  const picks = picksOf(selection);
  const uris = files.map(({ uri }) => uri);
  const added = add(selection, uris);
  const ranges = new Map<string, Rule>();
  for (const { uri, lines } of files) {
    if (!lines) continue;
    const earlier = selection[uri]?.lines;
    const isWhole = !earlier && isCovered(uri, picks) && choiceFor(selection, uri, 'state') === 'ticked';
    if (!isWhole) ranges.set(uri, { ...added[uri], lines: joinRanges([...(earlier ?? []), ...lines]) });
  }
  return ranges.size > 0 ? withChanges(added, ranges) : added;
}

/**
 * A selection of only the files and lines that a model asked for. They keep the paths that a pack of `selection`
 * gave them.
 */
export function requestedSelection(
  selection: Selection,
  requested: readonly MentionedFile[],
  roots: readonly string[],
): Selection {
  const rules: Record<string, Rule> = {};
  // A pick outside the workspace is numbered by its place among such picks, so they all stay, as removed.
  for (const uri of pickedUris(selection)) {
    const isInside = isOriginUri(uri) || roots.some((root) => isWithin(uri, root));
    if (!isInside) rules[uri] = { picked: true, state: 'removed' };
  }
  for (const { uri, lines } of requested) {
    const fileRule: Rule = {
      state: 'ticked',
      lines,
      allowedSecrets: choiceFor(selection, uri, 'allowedSecrets'),
    };
    const pick = nearest(uri, (at) => (selection[at]?.origin ? at : undefined)) ?? uri;
    // The pick is unticked so that a diff contributes only the files that were asked for.
    rules[pick] = { picked: true, state: 'unticked', origin: selection[pick]?.origin };
    rules[uri] = { ...rules[uri], ...fileRule };
  }
  return rules;
}
