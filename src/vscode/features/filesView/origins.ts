import { isOriginPick } from '../../../engine/selection/origin';
import { sourceOf } from '../../../node/sources/registry';
import { SAVED_SET } from '../../../node/sources/savedSet';
import type { SourceRow } from '../../../node/sources/source';
import type { Fit } from '../../services/liveFit/fit';
import type { TreeNode } from './treeModel';

/** How the row of a pick that is no file or folder looks. Undefined for any other row. */
export function sourceRow(node: TreeNode, { request }: Fit): SourceRow | undefined {
  if (node.kind === 'folder' && node.roots) return SAVED_SET.row;
  const origin = request.selection[node.uri]?.origin;
  if (origin) return sourceOf(origin)?.row;
  if (!isOriginPick(node.uri)) return undefined;
  // What a saved set brings is not in the stored selection, so its source is unknown here.
  const isGroup = node.kind === 'folder';
  return {
    icon: isGroup ? 'diff' : 'output',
    tooltip: 'Comes with the saved set.',
    whenEmpty: 'empty',
    isGroup,
  };
}
