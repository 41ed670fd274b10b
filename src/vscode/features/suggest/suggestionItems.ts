import type { QuickPickItem } from 'vscode';
import type { Suggestion } from '../../../engine/fit/suggest';
import { approximate, compact } from '../../../engine/model/numbers';
import { isLeftOut } from '../../../engine/selection/accessScope';
import { picksOf } from '../../../engine/selection/picks';
import { isCovered, type Selection } from '../../../engine/selection/selection';
import { withoutIcons } from '../../services/ui/wording';

export interface SuggestionItem extends QuickPickItem {
  readonly uri: string;
}

const TICKED_AT_FIRST = 5;

/** Best first. The best few start ticked, and so do those that are selected already. */
export function suggestionItems(
  files: readonly Suggestion[],
  selection: Selection,
  exact: boolean,
): SuggestionItem[] {
  const picks = picksOf(selection);
  return files.map(({ uri, path, tokens, line, snippet, why }, rank) => {
    const wasTakenOut = isLeftOut(selection, uri);
    const isSelected = isCovered(uri, picks) && !wasTakenOut;
    const slash = path.lastIndexOf('/');
    const folder = path.slice(0, Math.max(0, slash));
    const facts = [`${approximate(compact(tokens), exact)} tokens`, isSelected && 'selected', folder];
    return {
      uri,
      label: withoutIcons(path.slice(slash + 1)),
      description: withoutIcons(facts.filter(Boolean).join(' · ')),
      detail: withoutIcons(`${why} · ${line}: ${snippet}`),
      picked: isSelected || (rank < TICKED_AT_FIRST && !wasTakenOut),
    };
  });
}
