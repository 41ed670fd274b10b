import { isCovered } from '../../engine/selection/selection';
import { isWithin } from '../../engine/selection/uris';
import type { FileChange } from '../request';
import { walk, type Found, type WalkContext } from './walk';

interface Listing {
  readonly found: readonly Found[];
  readonly skippedFolders: ReadonlySet<string>;
  /** What the walk depended on besides the files. */
  readonly conditions: string;
}

const IGNORE_FILE = /\/(\.gitignore|\.git\/info\/exclude)$/;

/** What each pick stands for, remembered until a change could alter it. */
export class Listings {
  private readonly byPick = new Map<string, Listing>();
  private revision = 0;

  async of(pick: string, context: WalkContext, fresh: boolean): Promise<readonly Found[]> {
    const conditions = JSON.stringify([context.roots, context.mayRunGit]);
    const known = this.byPick.get(pick);
    if (!fresh && known?.conditions === conditions) return known.found;

    const { revision } = this;
    const found = await walk(pick, context);
    const skippedFolders = new Set(
      found.filter(({ skip }) => skip?.reason === 'ignored').map(({ uri }) => uri),
    );
    if (revision === this.revision) this.byPick.set(pick, { found, skippedFolders, conditions });
    else this.byPick.delete(pick);
    return found;
  }

  notify(changes: readonly FileChange[]): void {
    for (const { uri, kind } of changes) {
      const changesRules = IGNORE_FILE.test(uri);
      if (kind === 'changed' && !changesRules) continue;
      this.revision++;
      for (const [pick, { skippedFolders }] of this.byPick) {
        const unseen = !skippedFolders.has(uri) && isCovered(uri, skippedFolders);
        if (!unseen && (changesRules || isWithin(uri, pick) || isWithin(pick, uri))) this.byPick.delete(pick);
      }
    }
  }

  keepOnly(picks: ReadonlySet<string>): void {
    for (const pick of this.byPick.keys()) if (!picks.has(pick)) this.byPick.delete(pick);
  }
}
