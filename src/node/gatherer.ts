import { problemsOf } from '../engine/find/problemList';
import type { TextItem } from '../engine/input/item';
import { DEFAULT_SKIP_RULES } from '../engine/input/skipRules';
import { sum } from '../engine/numbers';
import type { SkippedFile } from '../engine/pack/report';
import { choiceFor, pickedUris } from '../engine/selection/selection';
import type { Counter } from '../engine/tokens/counter';
import { choicesFor } from './choices';
import { Counting } from './counting/counting';
import { Listings } from './discover/listings';
import { namerFor } from './discover/names';
import type { Found } from './discover/walk';
import type { FileSystem } from './fileSystem';
import { GitTexts } from './git/gitTexts';
import { describeBytes, OverLimit, type Limits } from './limits';
import { paceFor, type Pace } from './pace';
import { Content } from './read/content';
import { Reader, type Opened } from './read/reader';
import type { FileChange, FoundFile, Input, RunOptions, UntickedFile } from './request';
import { Roster, type Wanted } from './roster';
import { withSetMembers } from './sets/expand';
import type { Skip } from './skip';

/** Every file that a selection stands for is in exactly one of these. */
export interface Gathered {
  readonly items: readonly TextItem[];
  readonly skipped: readonly SkippedFile[];
  readonly unticked: readonly UntickedFile[];
  /** With those that saved sets brought. */
  readonly picks: readonly string[];
}

export interface GatherOptions extends RunOptions {
  readonly counter: Counter;
  /** Check every folder and file, even if no change to it is known. */
  readonly fresh: boolean;
}

type Row = TextItem | SkippedFile;

interface Known {
  /** What the roster depends on, besides `found`. */
  readonly conditions: string;
  readonly found: readonly Found[];
  readonly roster: Roster;
}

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
    for (const row of await this.rowsOf(roster, input, options)) {
      if ('reason' in row) skipped.push(row);
      else items.push(row);
    }
    const fromGit = new Roster(input);
    for (const { uri, kind, text } of await this.gitTexts.of(input, fresh, signal)) {
      const path = fromGit.add({ uri, skip: 'reason' in text ? text : undefined })?.path;
      if (path === undefined || 'reason' in text) continue;
      items.push({ uri, path, kind, ...text, ...choicesFor(selection, uri) });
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

  /** The files that the picks stand for, unread. */
  async list(input: Input, signal?: AbortSignal): Promise<FoundFile[]> {
    const nameOf = namerFor(input.workspace.roots, pickedUris(input.selection));
    const found = await this.listings.of(input, true, signal);
    return found.filter(({ skip }) => !skip).map(({ uri }) => ({ uri, path: nameOf(uri) }));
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
    const texts = pickedUris(selection).filter((uri) => {
      const origin = selection[uri]?.origin;
      return origin && (origin.kind === 'text' || uri in workspace.unsaved);
    });
    const conditions = JSON.stringify([selection, texts, workspace.roots, workspace.encodings, skipRules]);
    if (this.known?.found === found && this.known.conditions === conditions) return this.known.roster;

    const roster = new Roster(input);
    await roster.addAll([...found, ...texts.map((uri) => ({ uri }))], paceFor(signal));
    this.known = { conditions, found, roster };
    this.hasStrays = true;
    return roster;
  }

  /** Each wanted file as an item, or as skipped. Only those that may have changed are opened. */
  private async rowsOf(roster: Roster, input: Input, options: GatherOptions): Promise<Row[]> {
    const { counter, fresh, signal, onProgress } = options;
    const pace = paceFor(signal);
    const unsavedTexts = new Map(Object.entries(input.workspace.unsaved));
    const rows = new Array<Row>(roster.wanted.length);
    const toRead: { index: number; file: Wanted; opened: Opened }[] = [];
    let unchangedBytes = 0;
    this.reader.catchUp();
    for (const [index, file] of roster.wanted.entries()) {
      const { uri, origin, encoding, target, last } = file;
      const text = origin?.kind === 'text' ? origin.text : unsavedTexts.get(uri);
      if (last && !fresh && text === undefined && last.content === this.reader.unchanged(uri, encoding)) {
        rows[index] = last.row;
        unchangedBytes += last.bytes;
        continue;
      }
      await pace();
      const unsaved = origin?.kind === 'problems' ? problemsOf(text ?? '', roster.wanted) : text;
      toRead.push({ index, file, opened: await this.reader.open(uri, { fresh, unsaved, encoding, target }) });
    }
    await checkTotalSize(toRead, unchangedBytes, this.limits, pace);

    const counting = new Counting(
      counter,
      sum(toRead.map(({ opened }) => opened.unreadBytes)),
      this.threadPath,
    );
    try {
      for (const [done, { index, file, opened }] of toRead.entries()) {
        await pace();
        onProgress?.({ activity: 'Reading files', done, total: toRead.length });
        const content = await opened.read();
        const row =
          file.last?.content === content ? file.last.row : await rowOf(file, content, roster, input);
        // Counted here, between pauses, so that a newer request need not wait for all of it.
        if ('source' in row) counting.add(row.source);
        file.last = { content, row, bytes: content instanceof Content ? opened.bytes : 0 };
        rows[index] = row;
      }
    } finally {
      counting.finish();
    }
    return rows;
  }
}

async function rowOf(file: Wanted, content: Content | Skip, roster: Roster, input: Input): Promise<Row> {
  const { uri, path, origin } = file;
  const { selection, skipRules = DEFAULT_SKIP_RULES } = input;
  const skipped = (skip: Skip): SkippedFile => ({ ...roster.rowOf(file), ...skip });
  if (!(content instanceof Content)) return skipped(content);

  const { machineMade } = content;
  if (
    machineMade &&
    !selection[uri]?.picked &&
    (skipRules.detectGenerated || machineMade === 'earlier-pack')
  ) {
    return skipped({ reason: machineMade });
  }
  const redacted = await content.redacted(choiceFor(selection, uri, 'allowedSecrets')).catch(() => undefined);
  if (!redacted) return skipped({ reason: 'unreadable', detail: 'the scan for secrets failed' });
  const kind = origin && (origin.kind === 'problems' ? 'problems' : 'log');
  return { uri, path, kind, ...redacted, ...choicesFor(selection, uri) };
}

/** Binaries are never held, so before a refusal they are told apart and left out of the sum. */
async function checkTotalSize(
  files: readonly { readonly opened: Opened }[],
  heldBytes: number,
  { totalBytes }: Limits,
  pace: Pace,
): Promise<void> {
  if (heldBytes + sum(files.map(({ opened }) => opened.bytes)) <= totalBytes) return;
  let textBytes = heldBytes;
  for (const { opened } of files) {
    await pace();
    if (!(await opened.isBinary())) textBytes += opened.bytes;
    if (textBytes > totalBytes) throw new OverLimit(`${describeBytes(totalBytes)} of text`);
  }
}
