import * as vscode from 'vscode';
import { isCovered, type Selection } from '../../engine/selection/selection';
import { childUri, isWithin } from '../../engine/selection/uris';
import { Repository } from '../../node/git/repository';

const LIST_IGNORED = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];

/** A diff hears of all in its folder, and no walk says what is ignored there. Git is asked once, at first need. */
export function ignoredTest(folders: readonly string[]): (uri: string) => Promise<boolean> {
  const byFolder = new Map<string, Promise<ReadonlySet<string>>>();
  return async (uri) => {
    const around = folders.filter((folder) => isWithin(uri, folder));
    for (const folder of around) {
      const ignored = byFolder.get(folder) ?? ignoredIn(folder);
      byFolder.set(folder, ignored);
      if (!isCovered(uri, await ignored)) return false;
    }
    return around.length > 0;
  };
}

/** The folders of the picked diffs and logs, and the selection without those picks. */
export function splitGitPicks(selection: Selection): { folders: string[]; others: Selection } {
  const folders = new Map<string, string>();
  for (const uri in selection) {
    const origin = selection[uri]?.origin;
    if (origin?.kind === 'diff' || origin?.kind === 'log') folders.set(uri, origin.folder);
  }
  if (folders.size === 0) return { folders: [], others: selection };
  const others = Object.fromEntries(Object.entries(selection).filter(([uri]) => !folders.has(uri)));
  return { folders: [...folders.values()], others };
}

/** Git names a folder only if nothing in it is tracked. Where it cannot answer, the pack says so itself. */
async function ignoredIn(folder: string): Promise<ReadonlySet<string>> {
  const listing = await Repository.open(folder, { trusted: vscode.workspace.isTrusted })
    .then((repository) => repository.run(LIST_IGNORED))
    .catch(() => '');
  const paths = listing.split('\0').filter(Boolean);
  // It also names a folder that merely holds only ignored files for now, along with those files.
  const ignored = paths.filter((path, at) => !(path.endsWith('/') && paths[at + 1]?.startsWith(path)));
  return new Set(ignored.map((path) => path.split('/').filter(Boolean).reduce(childUri, folder)));
}
