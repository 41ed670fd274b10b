import { joinRanges, type LineRange } from '../../../engine/model/ranges';
import { PROBLEMS_LABEL } from '../../../engine/selection/origin';
import { addOrigin, EMPTY_SELECTION, type Rule, type Selection } from '../../../engine/selection/selection';
import { addDiff, addLog } from '../git/scope';
import { addSet, pickOfSet } from '../savedSet';
import { type Choices, type Member, type SavedSet, uriOfSetPath } from './schema';

/** The selection that a set was saved from. `folderName` goes into labels when there are several folders. */
export function selectionOf(set: SavedSet, folder: string, folderName?: string): Selection {
  const rules: Record<string, Rule> = {};
  let sets = EMPTY_SELECTION;
  const choose = (uri: string, rule: Rule): void => void (rules[uri] = { ...rules[uri], ...rule });

  for (const entry of set.include) {
    const member = typeof entry === 'string' ? { path: entry } : entry;
    if (member.path !== undefined) {
      const uri = uriOfSetPath(folder, member.path);
      const lines = linesOf(member, rules[uri]);
      const { lines: earlier, ...rule } = { picked: true, state: 'ticked', ...rules[uri] } satisfies Rule;
      rules[uri] = {
        ...rule,
        ...ruleOf(member),
        ...(lines && { lines: joinRanges([...(earlier ?? []), ...lines]) }),
      };
    } else if (member.set !== undefined) {
      sets = addSet(sets, folder, member.set);
      const uri = pickOfSet(sets, { folder, name: member.set });
      if (uri !== undefined) choose(uri, { ...sets[uri], ...ruleOf(member) });
    } else {
      for (const [uri, rule] of Object.entries(otherPick(member, folder, folderName))) {
        choose(uri, { ...rule, ...ruleOf(member) });
      }
    }
  }
  for (const entry of set.adjust ?? []) choose(uriOfSetPath(folder, entry.path), ruleOf(entry));
  for (const path of set.exclude ?? []) rules[uriOfSetPath(folder, path)] = { state: 'removed' };
  return rules;
}

function otherPick({ diff, log, since }: Member, folder: string, folderName?: string): Selection {
  if (log !== undefined) return addLog(EMPTY_SELECTION, folder, { commits: log, since }, folderName);
  if (diff === undefined) return addOrigin(EMPTY_SELECTION, PROBLEMS_LABEL, { kind: 'problems' });
  const scope = diff === 'branch' ? ({ of: 'since', ref: since ?? 'HEAD' } as const) : { of: diff };
  return addDiff(EMPTY_SELECTION, folder, scope, folderName);
}

function ruleOf({ ticked, pinned, mapOnly, cap }: Choices): Rule {
  return {
    ...(ticked !== undefined && { state: ticked ? 'ticked' : 'unticked' }),
    ...(pinned !== undefined && { pinned }),
    ...(mapOnly !== undefined && { mapOnly }),
    ...(cap !== undefined && { cap }),
  };
}

/** Undefined for the whole file, which is also what a file comes to that is listed both whole and in part. */
function linesOf({ lines }: Member, earlier?: Rule): LineRange[] | undefined {
  if (earlier && !earlier.lines) return undefined;
  return lines?.split(',').map((range) => {
    const ends = range.split('-').map(Number);
    return [Math.min(...ends), Math.max(...ends)];
  });
}
