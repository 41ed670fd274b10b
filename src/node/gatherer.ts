import { tokensOf } from '../engine/cut/lines';
import { problemsOf } from '../engine/find/problemList';
import type { TextItem } from '../engine/input/item';
import { DEFAULT_SKIP_RULES } from '../engine/input/skipRules';
import { sum } from '../engine/numbers';
import type { SkippedFile } from '../engine/pack/report';
import { choiceFor, pickedUris } from '../engine/selection/selection';
import { nearest } from '../engine/selection/uris';
import type { Counter } from '../engine/tokens/counter';
import { choicesFor } from './choices';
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

interface OpenFile {
  readonly uri: string;
  readonly path: string;
  readonly opened: Opened;
}

/** Turns a selection into counted items, and remembers what it read. Throws `Refusal`. */
export class Gatherer {
  private readonly listings: Listings;
  private readonly reader: Reader;
  private readonly gitTexts: GitTexts;

  constructor(
    private readonly fileSystem: FileSystem,
    private readonly limits: Limits,
  ) {
    this.listings = new Listings(fileSystem, limits);
    this.reader = new Reader(fileSystem, limits);
    this.gitTexts = new GitTexts(fileSystem, limits);
  }

  async gather(given: Input, { counter, fresh, signal, onProgress }: GatherOptions): Promise<Gathered> {
    const input = { ...given, selection: await withSetMembers(given, this.fileSystem) };
    const { selection, workspace } = input;
    const picks = pickedUris(selection);
    const pace = paceFor(signal);
    const nameOf = namerFor(workspace.roots, picks);
    const skipped: SkippedFile[] = [];
    const unticked: UntickedFile[] = [];
    const setsOf = (uri: string): Pick<UntickedFile, 'sets'> => {
      const { sets } = choicesFor(selection, uri);
      return sets ? { sets } : {};
    };

    /** Its path if the file is to be packed; if not, it is noted as what it is. */
    const admit = (uri: string, skip?: Skip): string | undefined => {
      const state = choiceFor(selection, uri, 'state');
      if (state === 'removed') return undefined;
      const path = nameOf(uri);
      if (skip) skipped.push({ uri, path, ...skip, ...setsOf(uri) });
      else if (state === 'unticked') unticked.push({ uri, path, ...setsOf(uri) });
      else return path;
      return undefined;
    };

    const files: OpenFile[] = [];
    const found = await this.listings.of(input, fresh, signal);
    const texts = picks.filter((uri) => givenText(input, uri) !== undefined && selection[uri]?.origin);
    this.reader.catchUp();
    for (const { uri, skip, target } of [...found, ...texts.map((uri): Found => ({ uri }))]) {
      await pace();
      const path = admit(uri, skip);
      if (path === undefined) continue;
      const encoding = nearest(uri, (at) => workspace.encodings?.[at]);
      const text = givenText(input, uri);
      const unsaved = selection[uri]?.origin?.kind === 'problems' ? problemsOf(text ?? '', files) : text;
      files.push({ uri, path, opened: await this.reader.open(uri, { fresh, unsaved, encoding, target }) });
    }
    await checkTotalSize(files, this.limits, pace);

    const items: TextItem[] = [];
    for (const [done, file] of files.entries()) {
      await pace();
      onProgress?.({ activity: 'Reading files', done, total: files.length });
      const item = await itemOf(file, input);
      if ('reason' in item) {
        skipped.push({ uri: file.uri, path: file.path, ...item, ...setsOf(file.uri) });
      } else {
        // Counted here, between pauses, so that a newer request need not wait for all of it.
        tokensOf(item.source, counter);
        items.push(item);
      }
    }
    for (const { uri, kind, text } of await this.gitTexts.of(input, fresh, signal)) {
      const path = admit(uri, 'reason' in text ? text : undefined);
      if (path === undefined || 'reason' in text) continue;
      items.push({ uri, path, kind, ...text, ...choicesFor(selection, uri) });
    }
    return { items, skipped: skipped.sort((a, b) => (a.path < b.path ? -1 : 1)), unticked, picks };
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

  keepOnly(picks: readonly string[], files: readonly { readonly uri: string }[]): void {
    this.listings.keepOnly(new Set(picks));
    this.reader.keepOnly(new Set(files.map(({ uri }) => uri)));
  }
}

/** The text that stands in for a file, or that is all there is to a pick. */
function givenText({ selection, workspace }: Input, uri: string): string | undefined {
  const origin = selection[uri]?.origin;
  return origin?.kind === 'text' ? origin.text : workspace.unsaved[uri];
}

async function itemOf({ uri, path, opened }: OpenFile, input: Input): Promise<TextItem | Skip> {
  const { selection, skipRules = DEFAULT_SKIP_RULES } = input;
  const content = await opened.read();
  if (!(content instanceof Content)) return content;

  const picked = selection[uri]?.picked;
  const { machineMade } = content;
  if (machineMade && !picked && (skipRules.detectGenerated || machineMade === 'earlier-pack')) {
    return { reason: machineMade };
  }
  const redacted = await content.redacted(choiceFor(selection, uri, 'allowedSecrets')).catch(() => undefined);
  if (!redacted) return { reason: 'unreadable', detail: 'the scan for secrets failed' };
  const origin = selection[uri]?.origin;
  const kind = origin && (origin.kind === 'problems' ? 'problems' : 'log');
  return { uri, path, kind, ...redacted, ...choicesFor(selection, uri) };
}

/** Binaries are never held, so before a refusal they are told apart and left out of the sum. */
async function checkTotalSize(files: readonly OpenFile[], { totalBytes }: Limits, pace: Pace): Promise<void> {
  if (sum(files.map(({ opened }) => opened.bytes)) <= totalBytes) return;
  let textBytes = 0;
  for (const { opened } of files) {
    await pace();
    if (!(await opened.isBinary())) textBytes += opened.bytes;
    if (textBytes > totalBytes) throw new OverLimit(`${describeBytes(totalBytes)} of text`);
  }
}
