import { isOriginPick, type Origin } from '../../../engine/selection/origin';
import type { Fit } from '../../services/liveFit/fit';
import type { TreeNode } from './treeModel';

/** How a pick that is no file looks. */
export interface OriginLook {
  readonly icon: string;
  readonly about: string;
  /** Beside the name while it holds nothing. */
  readonly empty: string;
  /** It is one text, not a folder of them. */
  readonly opens: boolean;
}

const LOOKS: Record<Origin['kind'], OriginLook> = {
  text: { icon: 'output', about: 'Pasted text.', empty: 'empty', opens: true },
  problems: {
    icon: 'warning',
    about: "The selected files' problems, as they are now.",
    empty: 'none',
    opens: true,
  },
  diff: { icon: 'diff', about: 'A diff, file by file, as it is now.', empty: 'no changes', opens: false },
  log: { icon: 'git-commit', about: 'Recent commits.', empty: 'no commits', opens: true },
  set: {
    icon: 'library',
    about: 'A saved set, whose files share one part of the budget.',
    empty: 'no other files',
    opens: false,
  },
};

export function originLook(node: TreeNode, { request }: Fit): OriginLook | undefined {
  if (node.kind === 'folder' && node.roots) return LOOKS.set;
  const origin = request.selection[node.uri]?.origin;
  if (origin) return LOOKS[origin.kind];
  // What a set brings is not in the stored selection, and is told by its shape.
  if (!isOriginPick(node.uri)) return undefined;
  return node.kind === 'folder' ? LOOKS.diff : { ...LOOKS.text, about: 'A log that the set brings.' };
}
