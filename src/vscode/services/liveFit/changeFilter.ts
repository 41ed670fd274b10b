import type { SkippedFile } from '../../../engine/model/report';
import { IGNORE_FILE } from '../../../engine/model/skipRules';
import { foldersAbove, isWithin, parentUri } from '../../../engine/model/uris';
import { changesBetween, originsOf, pickedUris, watchedOf } from '../../../engine/selection/picks';
import { forget, isCovered, type Selection } from '../../../engine/selection/selection';
import type { FileChange } from '../../../node/platform/fileSystem';
import { sourceOf } from '../../../node/sources/registry';
import { pickedSets } from '../../../node/sources/savedSet';
import { setsFileUri } from '../../../node/sources/sets/schema';

interface FilterHost {
  selection(): Selection;
  /** The URIs that git ignores in a folder. */
  ignoredIn(folder: string): Promise<ReadonlySet<string>>;
  onRelevant(change: FileChange): void;
}

interface Tests {
  readonly isRelevant: (change: FileChange) => boolean;
  /** As if no diff or git log were picked. */
  readonly isRelevantToFiles: (change: FileChange) => boolean;
  /** The folders of the diffs and git logs. */
  readonly gitFolders: readonly string[];
}

/**
 * Passes on the file events that can alter the pack. It knows what is ignored from the last report, and from git
 * in the folder of a diff, which no report covers.
 */
export class ChangeFilter {
  private skipped: readonly SkippedFile[] = [];
  /** Built at the first event and then reused, because building them passes over all skipped files. */
  private tests?: Tests;
  private readonly ignoredByFolder = new Map<string, Promise<ReadonlySet<string>>>();
  /**
   * The events that were not passed on since a count began. The count may find that a file is no longer ignored,
   * and may have read it before the event, so its result judges them again.
   */
  private held?: Map<string, FileChange>;

  constructor(private readonly host: FilterHost) {}

  /** Passes a relevant change on at once, unless git must be asked. */
  offer(change: FileChange): void {
    const { isRelevant, isRelevantToFiles, gitFolders } = (this.tests ??= this.buildTests());
    if (isRelevantToFiles(change)) return this.host.onRelevant(change);
    const { held } = this;
    const key = `${change.kind} ${change.uri}`;
    held?.set(key, change);
    if (gitFolders.length === 0 || !isRelevant(change)) return;
    // An ignore file applies even when it is ignored itself, unless its folder is.
    void this.isIgnoredByGit(change.uri.replace(IGNORE_FILE, ''), gitFolders).then((isIgnored) => {
      if (isIgnored) return;
      held?.delete(key);
      this.host.onRelevant(change);
    });
  }

  selectionChanged(): void {
    this.tests = undefined;
    this.ignoredByFolder.clear();
  }

  /** Events are held until a count succeeds: one that is cancelled, replaced or fails has read files too. */
  countStarted(): void {
    this.held ??= new Map();
  }

  countSucceeded(skipped: readonly SkippedFile[]): void {
    if (skipped !== this.skipped) this.tests = undefined;
    this.skipped = skipped;
    this.ignoredByFolder.clear();
    const held = [...(this.held?.values() ?? [])];
    this.held = undefined;
    for (const change of held) this.offer(change);
  }

  private buildTests(): Tests {
    const selection = this.host.selection();
    const gitPicks = originsOf(selection).flatMap(({ uri, origin }) =>
      sourceOf(origin)?.usesGit && origin.folder !== undefined ? { uri, folder: origin.folder } : [],
    );
    const isRelevant = relevanceTest(selection, this.skipped);
    const gitUris = gitPicks.map(({ uri }) => uri);
    return {
      isRelevant,
      isRelevantToFiles:
        gitUris.length > 0 ? relevanceTest(forget(selection, gitUris), this.skipped) : isRelevant,
      gitFolders: gitPicks.map(({ folder }) => folder),
    };
  }

  private async isIgnoredByGit(uri: string, gitFolders: readonly string[]): Promise<boolean> {
    const enclosing = gitFolders.filter((folder) => isWithin(uri, folder));
    for (const folder of enclosing) {
      const ignored = this.ignoredByFolder.get(folder) ?? this.host.ignoredIn(folder);
      this.ignoredByFolder.set(folder, ignored);
      if (!isCovered(uri, await ignored)) return false;
    }
    return enclosing.length > 0;
  }
}

/** Tells the changes that can alter the pack from the noise of builds and of git. */
export function relevanceTest(
  selection: Selection,
  skipped: readonly SkippedFile[],
): (change: FileChange) => boolean {
  const picks = watchedOf(selection);
  // A set's file counts even in a folder that is ignored or removed.
  const setsFiles = pickedSets(selection).map(({ folder }) => setsFileUri(folder));
  const ignored = new Set(skipped.filter(isSkippedByRule).map(({ uri }) => uri));

  function isSelected({ uri, kind }: FileChange): boolean {
    for (let at: string | undefined = uri; at !== undefined; at = parentUri(at)) {
      if (picks.has(at) || setsFiles.includes(at)) return true;
      if (selection[at]?.state === 'removed' || at.endsWith('/.git')) return false;
      if (ignored.has(at)) return at === uri && kind === 'deleted';
    }
    return false;
  }

  let ancestors: ReadonlySet<string> | undefined;
  const holdsPick = (folder: string): boolean =>
    picks.has(folder) || (ancestors ??= foldersAbove(picks)).has(folder);

  return (change) => {
    if (isSelected(change)) return true;
    if (IGNORE_FILE.test(change.uri)) {
      // An ignore file applies even when it is ignored itself.
      const folder = change.uri.replace(IGNORE_FILE, '');
      return holdsPick(folder) || isSelected({ uri: folder, kind: 'changed' });
    }
    // A folder that is renamed or deleted raises no events for what it holds.
    return change.kind !== 'changed' && holdsPick(change.uri);
  };
}

/** Skipped for its path, so no edit can bring it in. A generated file may have been recognised by its content. */
function isSkippedByRule({ reason, folder }: SkippedFile): boolean {
  return (
    ['ignored', 'excluded', 'dependencies'].includes(reason) || (reason === 'generated' && folder === true)
  );
}

/** The places that are watched `after` an edit of the selection, and may not have been `before`. */
export function newlyWatched(before: Selection, after: Selection): string[] {
  const changed = changesBetween(before, after)?.keys();
  const touched = changed && [...changed];
  const restored = (touched ?? Object.keys(before)).filter(
    (uri) => before[uri]?.state === 'removed' && after[uri]?.state !== 'removed',
  );
  const sets = pickedSets(after).flatMap(({ uri, folder }) => (before[uri]?.picked ? [] : folder));
  return [
    ...(touched ?? pickedUris(after)).filter((uri) => after[uri]?.picked && !before[uri]?.picked),
    ...sets,
    ...restored,
  ];
}
