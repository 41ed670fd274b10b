import type { GitScope } from '../../../engine/selection/origin';
import { addOrigin, type Selection } from '../../../engine/selection/selection';

export interface LogRange {
  /** The most to bring, newest first. */
  readonly commits: number;
  /** Only those that this ref lacks. */
  readonly since?: string;
}

/** `folderName` tells apart the picks of several folders. */
export function addDiff(
  selection: Selection,
  folder: string,
  scope: GitScope,
  folderName?: string,
): Selection {
  const label = scope.of === 'since' ? `diff since ${scope.ref}` : `${describeScope(scope)} diff`;
  return addOrigin(selection, inFolder(label, folderName), { kind: 'diff', folder, scope });
}

export function addLog(
  selection: Selection,
  folder: string,
  range: LogRange,
  folderName?: string,
): Selection {
  const label = range.since === undefined ? 'git log' : `commits since ${range.since}`;
  return addOrigin(selection, inFolder(label, folderName), { kind: 'log', folder, ...range });
}

/** "uncommitted", "staged" or "since main". */
export function describeScope(scope: GitScope): string {
  if (scope.of === 'since') return `since ${scope.ref}`;
  return scope.of === 'working' ? 'uncommitted' : 'staged';
}

function inFolder(label: string, folderName: string | undefined): string {
  return folderName === undefined ? label : `${label} in ${folderName}`;
}
