import * as vscode from 'vscode';
import type { SkippedFile } from '../../../engine/model/report';
import { IGNORE_FILE } from '../../../engine/model/skipRules';
import { isWithin } from '../../../engine/model/uris';
import { originsOf } from '../../../engine/selection/picks';
import { forget, isCovered, type Selection } from '../../../engine/selection/selection';
import type { FileChange } from '../../../node/platform/fileSystem';
import { ignoredIn } from './ignoredIn';
import { relevanceTest } from './relevance';

/**
 * `relevanceTest`, and git's word on the rest: a diff hears of all in its folder, and no walk has said what
 * is ignored there.
 */
export class ChangeJudge {
  private readonly isRelevant: (change: FileChange) => boolean;
  private readonly isRelevantWithoutGit: (change: FileChange) => boolean;
  private readonly gitFolders: readonly string[];
  private readonly ignoredByFolder = new Map<string, Promise<ReadonlySet<string>>>();

  constructor(
    selection: Selection,
    readonly skipped: readonly SkippedFile[],
  ) {
    const ofGit = originsOf(selection).flatMap(({ uri, origin }) =>
      origin.kind === 'diff' || origin.kind === 'log' ? { uri, folder: origin.folder } : [],
    );
    this.gitFolders = ofGit.map(({ folder }) => folder);
    const gitPicks = ofGit.map(({ uri }) => uri);
    this.isRelevant = relevanceTest(selection, skipped);
    this.isRelevantWithoutGit =
      ofGit.length > 0 ? relevanceTest(forget(selection, gitPicks), skipped) : this.isRelevant;
  }

  /** Acts at once, unless git must be asked. */
  ifRelevant(change: FileChange, act: () => void): void {
    if (!this.isRelevant(change)) return;
    if (this.isRelevantWithoutGit(change)) return act();
    // An ignore file applies even when it is ignored itself, unless its folder is.
    void this.isIgnored(change.uri.replace(IGNORE_FILE, '')).then((ignored) => ignored || act());
  }

  /** Git is asked again at the next need. */
  forgetIgnored(): void {
    this.ignoredByFolder.clear();
  }

  private async isIgnored(uri: string): Promise<boolean> {
    const around = this.gitFolders.filter((folder) => isWithin(uri, folder));
    for (const folder of around) {
      const ignored =
        this.ignoredByFolder.get(folder) ?? ignoredIn(folder, { trusted: vscode.workspace.isTrusted });
      this.ignoredByFolder.set(folder, ignored);
      if (!isCovered(uri, await ignored)) return false;
    }
    return around.length > 0;
  }
}
