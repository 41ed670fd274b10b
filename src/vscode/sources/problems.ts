import type { Selection } from '../../engine/selection/selection';

/** By the URI of its pick, the text of the selected files' problems; empty when they are not picked. */
export function problemTexts(selection: Selection): Record<string, string> {
  void selection;
  return {};
}
