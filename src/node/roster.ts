import type { TextItem } from '../engine/input/item';
import type { SkippedFile } from '../engine/pack/report';
import type { Origin } from '../engine/selection/origin';
import { choiceFor, pickedUris } from '../engine/selection/selection';
import { nearest } from '../engine/selection/uris';
import { setsOf } from './choices';
import { namerFor } from './discover/names';
import type { Found } from './discover/walk';
import type { Pace } from './pace';
import type { Content } from './read/content';
import type { Input, UntickedFile } from './request';
import type { Skip } from './skip';

/** A file to be packed. */
export interface Wanted extends Omit<Found, 'skip'> {
  readonly path: string;
  readonly encoding?: string;
  readonly origin?: Origin;
  /** What it last came to. The item stays the same object while the content does, and so do caches by it. */
  last?: { readonly content: Content | Skip; readonly bytes: number; readonly row: TextItem | SkippedFile };
}

/** Sorts what a selection stands for, before anything is read. It holds while only the files' texts change. */
export class Roster {
  readonly wanted: Wanted[] = [];
  readonly skipped: SkippedFile[] = [];
  readonly unticked: UntickedFile[] = [];
  private readonly nameOf: (uri: string) => string;

  constructor(private readonly input: Input) {
    this.nameOf = namerFor(input.workspace.roots, pickedUris(input.selection));
  }

  async addAll(found: readonly Found[], pace: Pace): Promise<void> {
    for (const one of found) {
      await pace();
      this.add(one);
    }
  }

  /** Undefined if the file is not to be packed. */
  add({ uri, skip, target }: Found): Wanted | undefined {
    const { selection, workspace } = this.input;
    const state = choiceFor(selection, uri, 'state');
    if (state === 'removed') return undefined;
    const path = this.nameOf(uri);
    if (skip) this.skipped.push({ ...this.rowOf({ uri, path }), ...skip });
    else if (state === 'unticked') this.unticked.push(this.rowOf({ uri, path }));
    else {
      const encoding = nearest(uri, (at) => workspace.encodings?.[at]);
      const wanted = { uri, path, target, encoding, origin: selection[uri]?.origin, last: undefined };
      this.wanted.push(wanted);
      return wanted;
    }
    return undefined;
  }

  rowOf({ uri, path }: Pick<Wanted, 'uri' | 'path'>): UntickedFile {
    const sets = setsOf(this.input.selection, uri);
    return sets ? { uri, path, sets } : { uri, path };
  }
}
