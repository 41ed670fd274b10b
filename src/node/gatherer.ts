import { tokensOf } from '../engine/cut/lines';
import type { TextItem } from '../engine/input/item';
import { DEFAULT_SKIP_RULES } from '../engine/input/skipRules';
import { sum } from '../engine/numbers';
import type { SkippedFile } from '../engine/pack/report';
import { choiceFor, pickedUris, type Selection } from '../engine/selection/selection';
import { nearest } from '../engine/selection/uris';
import type { Counter } from '../engine/tokens/counter';
import { Listings } from './discover/listings';
import { namerFor } from './discover/names';
import type { FileSystem } from './fileSystem';
import { describeBytes, OverLimit, type Limits } from './limits';
import { paceFor, type Pace } from './pace';
import { Content } from './read/content';
import { Reader, type Opened } from './read/reader';
import type { FileChange, Input, RunOptions, UntickedFile } from './request';
import type { Skip } from './skip';

/** Every file that a selection stands for is in exactly one of these. */
export interface Gathered {
  readonly items: readonly TextItem[];
  readonly skipped: readonly SkippedFile[];
  readonly unticked: readonly UntickedFile[];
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

/** Turns a selection into counted items, and remembers what it read. Throws `OverLimit`. */
export class Gatherer {
  private readonly listings: Listings;
  private readonly reader: Reader;

  constructor(
    fileSystem: FileSystem,
    private readonly limits: Limits,
  ) {
    this.listings = new Listings(fileSystem, limits);
    this.reader = new Reader(fileSystem, limits);
  }

  async gather(input: Input, { counter, fresh, signal, onProgress }: GatherOptions): Promise<Gathered> {
    const { selection, workspace } = input;
    const pace = paceFor(signal);
    const nameOf = namerFor(workspace.roots, pickedUris(selection));
    const skipped: SkippedFile[] = [];
    const unticked: UntickedFile[] = [];

    const files: OpenFile[] = [];
    const found = await this.listings.of(input, fresh, signal);
    this.reader.catchUp();
    for (const { uri, skip, target } of found) {
      await pace();
      const state = choiceFor(selection, uri, 'state');
      if (state === 'removed') continue;
      const path = nameOf(uri);
      if (skip) {
        skipped.push({ uri, path, ...skip });
      } else if (state === 'unticked') {
        unticked.push({ uri, path });
      } else {
        const encoding = nearest(uri, (at) => workspace.encodings?.[at]);
        files.push({
          uri,
          path,
          opened: await this.reader.open(uri, { fresh, unsaved: workspace.unsaved[uri], encoding, target }),
        });
      }
    }
    await checkTotalSize(files, this.limits, pace);

    const items: TextItem[] = [];
    for (const [done, file] of files.entries()) {
      await pace();
      onProgress?.({ activity: 'Reading files', done, total: files.length });
      const item = await itemOf(file, input);
      if ('reason' in item) {
        skipped.push({ uri: file.uri, path: file.path, ...item });
      } else {
        // Counted here, between pauses, so that a newer request need not wait for all of it.
        tokensOf(item.source, counter);
        items.push(item);
      }
    }
    return { items, skipped: skipped.sort((a, b) => (a.path < b.path ? -1 : 1)), unticked };
  }

  notify(changes: readonly FileChange[]): void {
    this.listings.notify(changes);
    this.reader.notify(changes);
  }

  keepOnly(selection: Selection, files: readonly { readonly uri: string }[]): void {
    this.listings.keepOnly(new Set(pickedUris(selection)));
    this.reader.keepOnly(new Set(files.map(({ uri }) => uri)));
  }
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
  return {
    uri,
    path,
    ...redacted,
    picked,
    pinned: choiceFor(selection, uri, 'pinned'),
    mapOnly: choiceFor(selection, uri, 'mapOnly'),
  };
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
