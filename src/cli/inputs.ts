import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { DEFAULT_SKIP_RULES } from '../engine/model/skipRules';
import { isWithin } from '../engine/model/uris';
import {
  add,
  addLines,
  EMPTY_SELECTION,
  type Selection,
  setAllowedSecrets,
} from '../engine/selection/selection';
import { isKnownEncoding } from '../node/documents/decode';
import { isOnDisk, pathOfUri } from '../node/platform/disk';
import type { Input } from '../node/sources/source';
import { wrongUsage } from './failure';
import type { Parsed } from './flags';
import { existingUri, isFolder, type Pick, uriOf } from './paths';

/** The flags of every command that reads files. */
export const INPUT_FLAGS = {
  exclude: { type: 'string', multiple: true },
  'no-default-excludes': { type: 'boolean' },
  encoding: { type: 'string' },
  'allow-secret': { type: 'string', multiple: true },
} as const;

/** The picks, and how to read them and whatever else is `named`. */
export function inputsOf(
  picks: readonly Pick[],
  flags: Parsed<typeof INPUT_FLAGS>['values'],
  named: readonly string[] = [],
): Input {
  const selection = (flags['allow-secret'] ?? []).reduce(allowSecret, addPicks(EMPTY_SELECTION, picks));
  const uris = picks.map(({ uri }) => uri);
  const root = rootFor(uris);

  const { encoding } = flags;
  if (encoding !== undefined && !isKnownEncoding(encoding)) {
    throw wrongUsage(
      `Unknown encoding ${JSON.stringify(encoding)}. Use a name such as shift_jis or windows-1252.`,
    );
  }
  const places = [root, ...uris, ...named];
  const encodings = encoding === undefined ? {} : Object.fromEntries(places.map((uri) => [uri, encoding]));
  const defaults = flags['no-default-excludes']
    ? { exclude: [], detectGenerated: false }
    : DEFAULT_SKIP_RULES;
  const skipRules = { ...defaults, exclude: [...defaults.exclude, ...(flags.exclude ?? [])] };

  const roots = [{ uri: root, name: basename(pathOfUri(root)) }];
  return { selection, skipRules, workspace: { roots, trusted: true, unsaved: {}, encodings } };
}

/** A file that is picked both whole and in part is whole. */
export function addPicks(selection: Selection, picks: readonly Pick[]): Selection {
  const isWhole = (uri: string): boolean => selection[uri]?.picked === true && !selection[uri].lines;
  const inPart = picks.reduce(
    (rules, { uri, lines }) => (lines && !isWhole(uri) ? addLines(rules, uri, lines) : rules),
    selection,
  );
  return add(
    inPart,
    picks.flatMap(({ uri, lines }) => (lines ? [] : uri)),
  );
}

/** The working folder, unless the one thing to pack is a folder elsewhere. */
function rootFor(picks: readonly string[]): string {
  const workingFolder = uriOf('.');
  const [only, ...others] = picks.filter(isOnDisk);
  if (only === undefined || others.length > 0 || isWithin(only, workingFolder)) return workingFolder;
  return isFolder(only) ? only : workingFolder;
}

/** `place` is a file or folder, or `FILE:LINE` as the summary prints it. */
function allowSecret(selection: Selection, place: string): Selection {
  const [, path, line] = (!existsSync(place) && /^([^]+):(\d+)$/.exec(place)) || [];
  const uri = existingUri(path ?? place);
  const before = selection[uri]?.allowedSecrets ?? [];
  return setAllowedSecrets(
    selection,
    uri,
    line === undefined || before === 'all' ? 'all' : [...before, Number(line)],
  );
}
