import type { SkippedFile } from '../../engine/model/report';
import { nearest } from '../../engine/model/uris';
import { capKey } from '../../engine/selection/mergeSets';
import { pickedUris } from '../../engine/selection/picks';
import { choiceFor, type Rule, type Selection } from '../../engine/selection/selection';
import type { Cap, TextItem } from '../../engine/text/item';
import type { Content } from '../documents/fileContent';
import type { Skip } from '../documents/skip';
import type { Pace } from '../platform/yieldToEventLoop';
import { namerFor } from './files/names';
import type { Found } from './files/walk';
import type { Input, UntickedFile } from './source';

/** All that the request says about one file. */
interface Terms extends Pick<Rule, 'state' | 'allowedSecrets' | 'origin'> {
  readonly encoding?: string;
  readonly choices: Choices;
}

/** A file to be packed. */
export interface Wanted extends Omit<Found, 'skip'> {
  readonly path: string;
  readonly terms: Terms;
  /** What it last came to. The item stays the same object while the content does, and so do caches by it. */
  last?: { readonly content: Content | Skip; readonly bytes: number; readonly row: TextItem | SkippedFile };
}

/** Sorts what a selection stands for, before anything is read. It holds while only the files' texts change. */
export class Roster {
  readonly wanted: Wanted[] = [];
  readonly skipped: SkippedFile[] = [];
  readonly unticked: UntickedFile[] = [];
  private readonly nameOf: (uri: string) => string;
  private shared?: { readonly prefix: string; readonly terms: Terms };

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
    const terms = this.termsOf(uri);
    const { state } = terms;
    if (state === 'removed') return undefined;
    const path = this.nameOf(uri);
    if (skip) this.skipped.push({ ...this.rowOf({ uri, path }), ...skip });
    else if (state === 'unticked') this.unticked.push(this.rowOf({ uri, path }));
    else {
      const wanted = { uri, path, target, terms, last: undefined };
      this.wanted.push(wanted);
      return wanted;
    }
    return undefined;
  }

  rowOf({ uri, path }: Pick<Wanted, 'uri' | 'path'>): UntickedFile {
    const { sets } = this.termsOf(uri).choices;
    return sets ? { uri, path, sets } : { uri, path };
  }

  /** The files of a folder that have no rule of their own share theirs: looking each up took most of a tick's time. */
  private termsOf(uri: string): Terms {
    const { selection, workspace } = this.input;
    const isPlain = !selection[uri] && !workspace.encodings?.[uri];
    const { shared } = this;
    if (isPlain && shared && uri.startsWith(shared.prefix) && !uri.includes('/', shared.prefix.length))
      return shared.terms;
    const terms: Terms = {
      state: choiceFor(selection, uri, 'state'),
      allowedSecrets: choiceFor(selection, uri, 'allowedSecrets'),
      encoding: nearest(uri, (at) => workspace.encodings?.[at]),
      origin: selection[uri]?.origin,
      choices: choicesFor(selection, uri),
    };
    // A set keeps its caps for single files under other keys.
    if (isPlain && !terms.choices.sets)
      this.shared = { prefix: uri.slice(0, uri.lastIndexOf('/') + 1), terms };
    return terms;
  }
}

export type Choices = Pick<TextItem, 'picked' | 'pinned' | 'mapOnly' | 'lines' | 'caps' | 'sets'>;

/** What the selection says about one of its files. */
export function choicesFor(selection: Selection, uri: string): Choices {
  const own = selection[uri];
  const sets = setsOf(selection, uri);
  const caps: Cap[] = [];
  const noteCap = (at: string): undefined => {
    // The user's cap on a place stands in for a set's, and an outer set's for an inner one's.
    const keys = sets ? [at, ...sets.map((set) => capKey(set, at))] : [at];
    const key = keys.find((candidate) => selection[candidate]?.cap !== undefined) ?? at;
    const tokens = selection[key]?.cap;
    if (tokens !== undefined) caps.push({ uri: key, tokens });
  };
  nearest(uri, noteCap);
  sets?.toReversed().forEach(noteCap);
  return {
    // A set is taxed as one, so what it names gets no precedence over the rest.
    picked: sets ? undefined : own?.picked,
    pinned: choiceFor(selection, uri, 'pinned'),
    mapOnly: choiceFor(selection, uri, 'mapOnly'),
    lines: own?.lines,
    caps: caps.length > 0 ? caps : undefined,
    sets,
  };
}

/** The saved sets that a file or folder came in through, outermost first. */
function setsOf(selection: Selection, uri: string): readonly string[] | undefined {
  return nearest(uri, (at) => (selection[at]?.picked || selection[at]?.sets ? selection[at] : undefined))
    ?.sets;
}
