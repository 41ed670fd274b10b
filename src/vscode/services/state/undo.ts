import { isDeepStrictEqual } from 'node:util';
import { joinRanges } from '../../../engine/model/ranges';
import { baseName } from '../../../engine/model/uris';
import { originUri } from '../../../engine/selection/origin';
import { pickedUris } from '../../../engine/selection/picks';
import { isCovered, type Rule, type Selection } from '../../../engine/selection/selection';
import { PASTED_TEXT } from '../../../node/sources/pastedText';
import { isOriginOf } from '../../../node/sources/source';
import type { State } from './storedState';

/** A change that can be undone. */
export interface Step {
  readonly before: State;
  readonly after: State;
}

/** Undoes `step`, but keeps whatever the user has added or changed since. */
export function stateAfterUndo({ before, after }: Step, now: State): Partial<State> {
  const restored = <K extends 'task' | 'mapOnly'>(key: K): State[K] =>
    now[key] === after[key] ? before[key] : now[key];
  const removed = (before.prompts ?? []).filter((id) => !after.prompts?.includes(id));
  const kept = (now.prompts ?? []).filter(
    (id) => before.prompts?.includes(id) || !after.prompts?.includes(id),
  );
  return {
    selection: selectionAfterUndo(before.selection, after.selection, now.selection),
    task: restored('task'),
    mapOnly: restored('mapOnly'),
    prompts: [...new Set([...removed, ...kept])],
  };
}

function selectionAfterUndo(before: Selection, after: Selection, now: Selection): Selection {
  const added = new Set(pickedUris(now).filter((uri) => !after[uri]?.picked));
  const rules = new Map(Object.entries(now));
  for (const uri of new Set([...Object.keys(before), ...Object.keys(after)])) {
    const [old, current] = [before[uri], now[uri]];
    if (isDeepStrictEqual(old, after[uri])) continue;
    const changedSince = isDeepStrictEqual(current, after[uri]) ? undefined : current;
    if (
      old &&
      isOriginOf(PASTED_TEXT, old.origin) &&
      changedSince?.origin &&
      !isDeepStrictEqual(old.origin, changedSince.origin)
    ) {
      rules.set(
        freeUri(baseName(uri), (at) => rules.has(at) || at in before),
        old,
      );
      continue;
    }
    const rule = {
      ...(old && isCovered(uri, added) ? withoutRestrictions(old, added.has(uri)) : old),
      ...changedSince,
    };
    if (old?.lines && changedSince?.lines) rule.lines = joinRanges([...old.lines, ...changedSince.lines]);
    if (Object.keys(rule).length > 0) rules.set(uri, rule);
    else rules.delete(uri);
  }
  return Object.fromEntries(rules);
}

/** Drops what would shorten or untick a file that was added again since. Adding a folder ticks nothing below it. */
function withoutRestrictions(rule: Rule, isAddedItself: boolean): Rule {
  const dropped = isAddedItself || rule.state === 'ticked' ? ['state', 'lines'] : ['lines'];
  return Object.fromEntries(Object.entries(rule).filter(([field]) => !dropped.includes(field)));
}

/** A pasted text exists nowhere else, so if another has taken its label, it is restored under a new one. */
function freeUri(label: string, isTaken: (uri: string) => boolean): string {
  for (let number = 2; ; number++) {
    const uri = originUri(`${label} ${number}`);
    if (!isTaken(uri)) return uri;
  }
}
