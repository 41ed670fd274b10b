import { isDeepStrictEqual } from 'node:util';
import { joinRanges } from '../../../engine/model/ranges';
import { baseName } from '../../../engine/model/uris';
import { originUri } from '../../../engine/selection/origin';
import { pickedUris } from '../../../engine/selection/picks';
import { isCovered, type Rule, type Selection } from '../../../engine/selection/selection';
import type { State } from './storedState';

/** A change that can be taken back. */
export interface Step {
  readonly before: State;
  readonly after: State;
}

/** Takes `step` back. Where the user has added or changed something since, that stays. */
export function undone({ before, after }: Step, now: State): Partial<State> {
  const restored = <K extends 'task' | 'mapOnly'>(key: K): State[K] =>
    now[key] === after[key] ? before[key] : now[key];
  const taken = (before.prompts ?? []).filter((id) => !after.prompts?.includes(id));
  const kept = (now.prompts ?? []).filter(
    (id) => before.prompts?.includes(id) || !after.prompts?.includes(id),
  );
  return {
    selection: undoneSelection(before.selection, after.selection, now.selection),
    task: restored('task'),
    mapOnly: restored('mapOnly'),
    prompts: [...new Set([...taken, ...kept])],
  };
}

function undoneSelection(before: Selection, after: Selection, now: Selection): Selection {
  const added = new Set(pickedUris(now).filter((uri) => !after[uri]?.picked));
  const rules = new Map(Object.entries(now));
  for (const uri of new Set([...Object.keys(before), ...Object.keys(after)])) {
    const [old, current] = [before[uri], now[uri]];
    if (isDeepStrictEqual(old, after[uri])) continue;
    const since = isDeepStrictEqual(current, after[uri]) ? undefined : current;
    if (old?.origin?.kind === 'text' && since?.origin && !isDeepStrictEqual(old.origin, since.origin)) {
      rules.set(
        freeUri(baseName(uri), (at) => rules.has(at) || at in before),
        old,
      );
      continue;
    }
    const rule = { ...(old && isCovered(uri, added) ? widened(old) : old), ...since };
    if (old?.lines && since?.lines) rule.lines = joinRanges([...old.lines, ...since.lines]);
    if (Object.keys(rule).length > 0) rules.set(uri, rule);
    else rules.delete(uri);
  }
  return Object.fromEntries(rules);
}

/** Without what would take away from a pick that was added since. */
function widened(rule: Rule): Rule {
  return Object.fromEntries(Object.entries(rule).filter(([field]) => field !== 'state' && field !== 'lines'));
}

/** A pasted text exists nowhere else, so it comes back beside the one that took its name. */
function freeUri(label: string, isTaken: (uri: string) => boolean): string {
  for (let number = 2; ; number++) {
    const uri = originUri(`${label} ${number}`);
    if (!isTaken(uri)) return uri;
  }
}
