import { memoize } from '../../engine/model/memoize';
import type { SkippedFile } from '../../engine/model/report';
import { originsOf, pickedUris } from '../../engine/selection/picks';
import type { Selection } from '../../engine/selection/selection';
import type { TextItem } from '../../engine/text/item';
import { Reader } from '../documents/documentStore';
import type { FileChange, FileSystem } from '../platform/fileSystem';
import type { Limits } from '../platform/limits';
import { paceFor } from '../platform/yieldToEventLoop';
import type { FoundFile } from './files/findFiles';
import { Listings } from './files/listings';
import { namerFor } from './files/names';
import type { Found } from './files/walk';
import { GitTexts } from './git/gitTexts';
import { type ReadingOptions, readRoster } from './readFiles';
import { Roster } from './resolvedSelection';
import { withSetMembers } from './sets/openSets';
import type { Input, UntickedFile } from './source';

/** Every file that a selection stands for is in exactly one of these. */
export interface Gathered {
  readonly items: readonly TextItem[];
  readonly skipped: readonly SkippedFile[];
  readonly unticked: readonly UntickedFile[];
  /** With those that saved sets brought. */
  readonly picks: readonly string[];
}

export interface Listed {
  readonly files: readonly FoundFile[];
  /** To folders that the walk had entered anyway. A walk that starts lower down follows them. */
  readonly linksNotFollowed: readonly string[];
}

export type GatherOptions = Omit<ReadingOptions, 'reader' | 'limits' | 'threadPath'>;

interface Known {
  /** What the roster depends on, besides `found` and the selection. */
  readonly conditions: string;
  readonly selection: string;
  readonly found: readonly Found[];
  readonly roster: Roster;
}

const textOf = memoize((selection: Selection): string => JSON.stringify(selection));

/** Turns a selection into counted items, and remembers what it read. Throws `Refusal`. */
export class Gatherer {
  private readonly listings: Listings;
  private readonly reader: Reader;
  private readonly gitTexts: GitTexts;
  private known?: Known;
  /** Whether anything may have been read for another roster than the known one. */
  private hasStrays = false;

  constructor(
    private readonly fileSystem: FileSystem,
    private readonly limits: Limits,
    private readonly threadPath?: string,
  ) {
    this.listings = new Listings(fileSystem, limits);
    this.reader = new Reader(fileSystem, limits);
    this.gitTexts = new GitTexts(fileSystem, limits);
  }

  async gather(given: Input, options: GatherOptions): Promise<Gathered> {
    const { fresh, signal } = options;
    const input = { ...given, selection: await withSetMembers(given, this.fileSystem) };
    const { selection } = input;
    const roster = await this.rosterOf(input, options);

    const items: TextItem[] = [];
    const skipped = [...roster.skipped];
    const { reader, limits, threadPath } = this;
    for (const row of await readRoster(roster, input, { ...options, reader, limits, threadPath })) {
      if ('reason' in row) skipped.push(row);
      else items.push(row);
    }
    const fromGit = new Roster(input);
    for (const { uri, kind, text } of await this.gitTexts.of(input, fresh, signal)) {
      const wanted = fromGit.add({ uri, skip: 'reason' in text ? text : undefined });
      if (!wanted || 'reason' in text) continue;
      items.push({ uri, path: wanted.path, kind, ...text, ...wanted.terms.choices });
    }
    return {
      items,
      skipped: skipped.concat(fromGit.skipped).sort((a, b) => (a.path < b.path ? -1 : 1)),
      unticked: roster.unticked.concat(fromGit.unticked),
      picks: pickedUris(selection),
    };
  }

  /** The one that `gather` works through. */
  async roster(given: Input, signal?: AbortSignal): Promise<Roster> {
    const input = { ...given, selection: await withSetMembers(given, this.fileSystem) };
    return this.rosterOf(input, { fresh: false, signal });
  }

  /** What the picks stand for, unread. */
  async list(input: Input, signal?: AbortSignal): Promise<Listed> {
    const nameOf = namerFor(input.workspace.roots, pickedUris(input.selection));
    const found = await this.listings.of(input, true, signal);
    return {
      files: found.filter(({ skip }) => !skip).map(({ uri }) => ({ uri, path: nameOf(uri) })),
      linksNotFollowed: found.filter(({ skip }) => skip?.reason === 'link-duplicate').map(({ uri }) => uri),
    };
  }

  notify(changes: readonly FileChange[]): void {
    this.listings.notify(changes);
    this.reader.notify(changes);
    this.gitTexts.notify(changes);
  }

  /** Forgets all that was read for other selections. */
  keepOnly({ picks, items, skipped, unticked }: Gathered): void {
    if (!this.hasStrays) return;
    this.hasStrays = false;
    this.listings.keepOnly(new Set(picks));
    this.reader.keepOnly(new Set([items, skipped, unticked].flatMap((rows) => rows.map(({ uri }) => uri))));
  }

  private async rosterOf(input: Input, { fresh, signal }: Omit<GatherOptions, 'counter'>): Promise<Roster> {
    const { selection, workspace, skipRules } = input;
    const found = await this.listings.of(input, fresh, signal);
    const texts = originsOf(selection).flatMap(({ uri, origin }) =>
      origin.kind === 'text' || uri in workspace.unsaved ? uri : [],
    );
    const conditions = JSON.stringify([texts, workspace.roots, workspace.encodings, skipRules]);
    const { known } = this;
    if (known?.found === found && known.conditions === conditions && known.selection === textOf(selection))
      return known.roster;

    const roster = new Roster(input);
    await roster.addAll([...found, ...texts.map((uri) => ({ uri }))], paceFor(signal));
    this.known = { conditions, selection: textOf(selection), found, roster };
    this.hasStrays = true;
    return roster;
  }
}
