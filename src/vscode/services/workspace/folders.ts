import * as vscode from 'vscode';
import { recentResults } from '../../../engine/model/memoize';
import { isWithin } from '../../../engine/model/uris';

/** Each keystroke asks. */
const recent = recentResults<readonly string[]>(1);

/** Those that lie in no folder of the workspace. */
export function outsideWorkspace(uris: ReadonlySet<string>): readonly string[] {
  const roots = (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri.toString());
  // The editor has the last word, as it knows where case is ignored; but parsing 50,000 URIs is slow.
  const isOutside = (uri: string): boolean =>
    !roots.some((root) => isWithin(uri, root)) && !vscode.workspace.getWorkspaceFolder(vscode.Uri.parse(uri));
  return recent(uris, roots.join(' '), () => [...uris].filter(isOutside));
}
