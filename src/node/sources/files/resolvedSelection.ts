import { createRoleFinder } from '../../../engine/languages/roles';
import type { SkippedFile } from '../../../engine/model/report';
import type { Checkpoint } from '../../../engine/model/checkpoint';
import {
  childUri,
  folderPrefix,
  isDirectlyIn,
  isWithin,
  nearest,
  parentUri,
} from '../../../engine/model/uris';
import { capKey } from '../../../engine/selection/mergeSets';
import { changesBetween, pickedUris, ruledUris } from '../../../engine/selection/picks';
import { choiceFor, type Rule, type Selection } from '../../../engine/selection/selection';
import type { Cap, Item, ItemChoices } from '../../../engine/text/item';
import type { WatchedFile } from '../../documents/openFile';
import { FileContent } from '../../documents/fileContent';
import type { Skip } from '../../platform/fileSystem';
import type { Input, UntickedFile } from '../source';
import { namerFor } from './packPaths';
import type { Found } from './walk';

/** All that the request says about one file. */
interface FileSettings extends Pick<Rule, 'state' | 'allowedSecrets' | 'picked'> {
  readonly encoding?: string;
  readonly choices: ItemChoices;
}

/** A file to be packed. */
export interface WantedFile extends Omit<Found, 'skip'> {
  readonly path: string;
  readonly settings: FileSettings;
  /** The result of the last read, reused while the file has not changed. */
  content?: FileContent | Skip;
  row?: Item | SkippedFile;
  bytes: number;
  /** Set while the live view has the file. */
  watched?: WatchedFile;
}

/** Each file is compared with each change. */
const MAX_PATCHED_CHANGES = 20;

/** The files of a selection, named and sorted before any is read. It stays valid while only their texts change. */
export class ResolvedSelection {
  readonly wanted: WantedFile[] = [];
  readonly skipped: SkippedFile[] = [];
  readonly unticked: UntickedFile[] = [];
  readonly roleOf = createRoleFinder();
  /** The folders that directly hold something with a rule, each with its last slash. */
  private readonly ruledFolders = new Set<string>();
  /** By folder, for its files without a rule of their own. */
  private readonly inherited = new Map<string, FileSettings | undefined>();
  private folder?: { readonly prefix: string; readonly hasRules: boolean; readonly settings?: FileSettings };

  constructor(
    private readonly input: Input,
    private readonly nameOf = namerFor(input.workspace.roots, pickedUris(input.selection)),
  ) {
    let prefix: string | undefined;
    for (const uri of ruledUris(input.selection).concat(Object.keys(input.workspace.encodings ?? {})))
      if (prefix === undefined || !isDirectlyIn(uri, prefix))
        this.ruledFolders.add((prefix = folderPrefix(uri)));
  }

  /** `earlier` must be of the same `found` and workspace. After a tick or a pin, it lends the files that were not touched. */
  static async of(
    input: Input,
    found: readonly Found[],
    checkpoint: Checkpoint,
    earlier?: ResolvedSelection,
  ): Promise<ResolvedSelection> {
    const changed = earlier && fewChanges(earlier.input.selection, input.selection);
    const resolved = new ResolvedSelection(input, changed && earlier.nameOf);
    let next = 0;
    for (const file of found) {
      const pause = checkpoint();
      if (pause) await pause;
      const known = changed && earlier.wanted[next]?.uri === file.uri ? earlier.wanted[next++] : undefined;
      if (known && !changed?.some((place) => isWithin(file.uri, place))) resolved.wanted.push(known);
      else resolved.add(file);
    }
    return resolved;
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
      const wanted = {
        uri,
        path,
        target,
        settings,
        content: undefined,
        row: undefined,
        bytes: 0,
        watched: undefined,
      };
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
    let { folder } = this;
    if (!folder || !isDirectlyIn(uri, folder.prefix)) {
      const prefix = folderPrefix(uri);
      const settings = this.inheritedIn(parentUri(uri));
      folder = this.folder = { prefix, hasRules: this.ruledFolders.has(prefix), settings };
    }
    return folder.settings && !(folder.hasRules && this.hasRule(uri))
      ? folder.settings
      : settingsAt(uri, this.input);
  }

  private inheritedIn(folder: string | undefined): FileSettings | undefined {
    if (folder === undefined) return undefined;
    if (this.inherited.has(folder)) return this.inherited.get(folder);
    const settings = this.hasRule(folder)
      ? settingsAt(childUri(folder, '.'), this.input)
      : this.inheritedIn(parentUri(folder));
    // A set keeps its caps for single files under other keys.
    this.inherited.set(folder, settings?.choices.sets ? undefined : settings);
    return this.inherited.get(folder);
  }

  private hasRule(uri: string): boolean {
    const { selection, workspace } = this.input;
    return (selection[uri] ?? workspace.encodings?.[uri]) !== undefined;
  }
}

/** The URIs whose rules differ, if they are few and the picks are the same. */
function fewChanges(before: Selection, after: Selection): string[] | undefined {
  const changes = changesBetween(before, after);
  const isFew = changes && changes.size <= MAX_PATCHED_CHANGES && pickedUris(before) === pickedUris(after);
  return isFew ? [...changes.keys()] : undefined;
}

function settingsAt(uri: string, { selection, workspace }: Input): FileSettings {
  return {
    picked: selection[uri]?.picked,
    state: choiceFor(selection, uri, 'state'),
    allowedSecrets: choiceFor(selection, uri, 'allowedSecrets'),
    encoding: nearest(uri, (at) => workspace.encodings?.[at]),
    choices: choicesFor(selection, uri),
  };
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
