import { joinRanges, type LineRange } from '../../../engine/model/ranges';
import { originUri } from '../../../engine/selection/origin';
import { addOrigin, EMPTY_SELECTION, type Rule, type Selection } from '../../../engine/selection/selection';
import { asMember, type Choices, formatOf, type Member, type SavedSet, uriOfSetPath } from './schema';

/** The selection that a set was saved from. `folderName` goes into labels when there are several folders. */
export function selectionOf(set: SavedSet, folder: string, folderName?: string): Selection {
  const rules: Record<string, Rule> = {};
  let earlier = EMPTY_SELECTION;
  const amend = (uri: string, rule: Rule): void => void (rules[uri] = { ...rules[uri], ...rule });

  for (const member of set.include.map(asMember)) {
    const pick = formatOf(member)?.fromEntry(member, { folder, folderName, earlier });
    if (pick) {
      earlier = addOrigin(earlier, pick);
      const uri = originUri(pick.label);
      amend(uri, { ...earlier[uri], ...ruleOf(member) });
    } else if (member.path !== undefined) {
      const uri = uriOfSetPath(folder, member.path);
      const lines = linesOf(member, rules[uri]);
      const { lines: oldLines = [], ...rule }: Rule = { picked: true, state: 'ticked', ...rules[uri] };
      rules[uri] = {
        ...rule,
        ...ruleOf(member),
        ...(lines && { lines: joinRanges([...oldLines, ...lines]) }),
      };
    }
  }
  for (const entry of set.adjust ?? []) amend(uriOfSetPath(folder, entry.path), ruleOf(entry));
  for (const path of set.exclude ?? []) rules[uriOfSetPath(folder, path)] = { state: 'removed' };
  return rules;
}

function ruleOf({ ticked, pinned, mapOnly, cap }: Choices): Rule {
  return {
    ...(ticked !== undefined && { state: ticked ? 'ticked' : 'unticked' }),
    ...(pinned !== undefined && { pinned }),
    ...(mapOnly !== undefined && { mapOnly }),
    ...(cap !== undefined && { cap }),
  };
}

/** Undefined for the whole file. A file that is listed both whole and in part is taken whole. */
function linesOf({ lines }: Member, earlier?: Rule): LineRange[] | undefined {
  if (earlier && !earlier.lines) return undefined;
  return lines?.split(',').map((range) => {
    const ends = range.split('-').map(Number);
    return [Math.min(...ends), Math.max(...ends)];
  });
}
