import type { SkippedFile } from '../../../engine/model/report';
import { nearest } from '../../../engine/model/uris';
import { capKey } from '../../../engine/selection/mergeSets';
import { pickedUris } from '../../../engine/selection/picks';
import { choiceFor, type Rule, type Selection } from '../../../engine/selection/selection';
import type { Cap, Item, ItemChoices } from '../../../engine/text/item';
import { FileContent } from '../../documents/fileContent';
import type { Skip } from '../../platform/fileSystem';
import type { Input, UntickedFile } from '../source';
import { namerFor } from './packPaths';
import type { Found } from './walk';

/** All that the request says about one file. */
interface FileSettings extends Pick<Rule, 'state' | 'allowedSecrets'> {
  readonly encoding?: string;
  readonly choices: ItemChoices;
}

/** A file to be packed. */
export interface WantedFile extends Omit<Found, 'skip'> {
  readonly path: string;
  readonly settings: FileSettings;
  /** The result of the last read, reused while the file has not changed. */
  last?: {
    readonly content: FileContent | Skip;
    readonly bytes: number;
    readonly row: Item | SkippedFile;
    isReleased?: boolean;
  };
}

/** The files of a selection, named and sorted before any is read. It stays valid while only their texts change. */
export class ResolvedSelection {
  readonly wanted: WantedFile[] = [];
  readonly skipped: SkippedFile[] = [];
  readonly unticked: UntickedFile[] = [];
  private readonly nameOf: (uri: string) => string;
  private shared?: { readonly prefix: string; readonly owner?: string; readonly settings: FileSettings };

  constructor(private readonly input: Input) {
    this.nameOf = namerFor(input.workspace.roots, pickedUris(input.selection));
  }

  /** Undefined if the file is not to be packed. */
  add({ uri, skip, target }: Found): WantedFile | undefined {
    const settings = this.settingsOf(uri);
    const { state } = settings;
    if (state === 'removed') return undefined;
    const path = this.nameOf(uri);
    if (skip) this.skipped.push({ ...this.rowOf({ uri, path, settings }), ...skip });
    else if (state === 'unticked') this.unticked.push(this.rowOf({ uri, path, settings }));
    else {
      const wanted = { uri, path, target, settings, last: undefined };
      this.wanted.push(wanted);
      return wanted;
    }
    return undefined;
  }

  rowOf({ uri, path, settings }: Pick<WantedFile, 'uri' | 'path' | 'settings'>): UntickedFile {
    const { sets } = settings.choices;
    return sets ? { uri, path, sets } : { uri, path };
  }

  /** Files under one rule that have none of their own share one result, which keeps a tick in a large tree fast. */
  private settingsOf(uri: string): FileSettings {
    const { selection, workspace } = this.input;
    const ruledAt = (at: string): string | undefined => (selection[at] ?? workspace.encodings?.[at]) && at;
    const isPlain = !ruledAt(uri);
    const { shared } = this;
    if (isPlain && shared && uri.startsWith(shared.prefix) && !uri.includes('/', shared.prefix.length))
      return shared.settings;
    const [prefix, owner] = [uri.slice(0, uri.lastIndexOf('/') + 1), nearest(uri, ruledAt)];
    if (isPlain && shared && shared.owner === owner) return (this.shared = { ...shared, prefix }).settings;
    const settings: FileSettings = {
      state: choiceFor(selection, uri, 'state'),
      allowedSecrets: choiceFor(selection, uri, 'allowedSecrets'),
      encoding: nearest(uri, (at) => workspace.encodings?.[at]),
      choices: choicesFor(selection, uri),
    };
    // A set keeps its caps for single files under other keys.
    if (isPlain && !settings.choices.sets) this.shared = { prefix, owner, settings };
    return settings;
  }
}

/** What the selection says about one of its files. */
export function choicesFor(selection: Selection, uri: string): ItemChoices {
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
    // A set shares one part of the budget, so what it names gets no precedence over the rest.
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
