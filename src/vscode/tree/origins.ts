import type { Origin } from '../../engine/selection/origin';
import type { Fit } from '../liveFit';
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
  set: { icon: 'library', about: 'A saved set, taxed as one item.', empty: 'no other files', opens: false },
};

export function originLook(node: TreeNode, { request }: Fit): OriginLook | undefined {
  // A set within a set is not in the stored selection.
  if (node.kind === 'folder' && node.roots) return LOOKS.set;
  const origin = request.selection[node.uri]?.origin;
  return origin && LOOKS[origin.kind];
}
