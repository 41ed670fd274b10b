import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { DEFAULT_MODEL_ID } from '../engine/budget/modelTable';
import { DEFAULT_SKIP_RULES } from '../engine/model/skipRules';
import { isWithin, nearest, uriBelow } from '../engine/model/uris';
import { originUri } from '../engine/selection/origin';
import {
  add,
  EMPTY_SELECTION,
  type Selection,
  setAllowedSecrets,
  setCap,
  setMapOnly,
  setPinned,
} from '../engine/selection/selection';
import { isKnownEncoding } from '../node/documents/decode';
import { addPicks, modelNamed } from '../node/library/arguments';
import { isOnDisk, pathOfUri } from '../node/platform/disk';
import { GIT_DIFF } from '../node/sources/git/gitDiff';
import type { Input } from '../node/sources/source';
import { excludePatterns } from './excludes';
import { type FlagValues, parseTokens, UsageError } from './flags';
import { existingUri, isFolder, type Pick, pickOf, uriOf } from './paths';

export const MODEL_FLAG = { '--model <id>': `The model to count for. Default: ${DEFAULT_MODEL_ID}.` };

export const CACHE_FLAG = { '--no-cache': 'Neither read nor write the cache on disk.' };

/** The flags of every command that reads files. */
export const INPUT_FLAGS = {
  '--exclude <pattern>...': 'Also skip this inside folders, in .gitignore syntax.',
  '--no-default-excludes': 'Keep lock files, node_modules, and generated and minified files.',
  ...CACHE_FLAG,
  '--encoding <name>': 'Read files without a BOM in this encoding rather than guess.',
  '--allow-secret <path[:line]>...': 'Leave the secrets found there unredacted.',
};

export { addPicks, modelNamed };

/** The picks, and how to read them. `--encoding` also holds for `otherUris`, which join the selection later. */
export function inputsOf(
  picks: readonly Pick[],
  flags: FlagValues<typeof INPUT_FLAGS>,
  otherUris: readonly string[] = [],
): Input {
  const selection = (flags.allowSecret ?? []).reduce(allowSecret, addPicks(EMPTY_SELECTION, picks));
  const uris = picks.map(({ uri }) => uri);
  const root = rootFor(uris);

  const { encoding } = flags;
  if (encoding !== undefined && !isKnownEncoding(encoding)) {
    throw new UsageError(
      `Unknown encoding ${JSON.stringify(encoding)}. Use a name such as shift_jis or windows-1252.`,
    );
  }
  const places = [root, ...uris, ...otherUris];
  const encodings = encoding === undefined ? {} : Object.fromEntries(places.map((uri) => [uri, encoding]));
  const defaults = flags.defaultExcludes ? DEFAULT_SKIP_RULES : { exclude: [], detectGenerated: false };
  const excluded = (flags.exclude ?? []).flatMap((given) => excludePatterns(given, root));
  const skipRules = { ...defaults, exclude: [...defaults.exclude, ...excluded] };

  const roots = [{ uri: root, name: basename(pathOfUri(root)) }];
  return {
    selection,
    skipRules,
    workspace: { roots, trusted: true, unsaved: {}, encodings, usesCache: flags.cache },
  };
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
  const uri = uriInPick(path ?? place) ?? existingUri(path ?? place);
  const before = selection[uri]?.allowedSecrets ?? [];
  const allowed = line === undefined || before === 'all' ? 'all' : [...before, Number(line)];
  return setAllowedSecrets(selection, uri, allowed);
}

/** For a path of the pack that is none on the disk, such as `(express)/lib/router.js`. */
function uriInPick(path: string): string | undefined {
  const [, label, rest] = (!existsSync(path) && /^\((.+?)\)(?:\/(.*))?$/s.exec(path)) || [];
  if (label === undefined) return undefined;
  return uriBelow(originUri(label), rest ?? '');
}

/** Such paths can be checked only once the sources are known. */
export function checkAllowedSecrets(selection: Selection, places: readonly string[] = []): void {
  for (const place of places) {
    const path = place.replace(/:\d+$/, '');
    const uri = uriInPick(path);
    if (uri === undefined) continue;
    const origin = nearest(uri, (at) => selection[at]?.origin);
    if (!origin) throw new UsageError(`No such file or folder: ${JSON.stringify(path)}.`);
    // Its two sides are redacted before they are compared, so a line of the diff is none of theirs.
    if (origin.kind === GIT_DIFF.kind && path !== place)
      throw new UsageError(`A diff's secrets can only be allowed together: give ${JSON.stringify(path)}.`);
  }
}

/** The flags that say how to treat a file or a folder. */
export const RULE_FLAGS = {
  '--pin <path>...': 'Include this file or folder and never cut it.',
  '--outline <path>...': 'Include this file or folder in the map only.',
  '--cap <path=tokens>...': 'The most that this file or folder keeps.',
};

type RuleValues = FlagValues<typeof RULE_FLAGS>;

export function urisAddedByRules({ pin = [], outline = [] }: RuleValues): string[] {
  return [...outline.map(existingUri), ...pin.map((path) => pickOf(path).uri)];
}

export function withRules(selection: Selection, { pin = [], outline = [], cap = [] }: RuleValues): Selection {
  const pins = pin.map(pickOf);
  const outlines = outline.map(existingUri);
  const outlined = setMapOnly(addPicks(add(selection, outlines), pins), outlines, true);
  const pinned = pins.map(({ uri }) => uri);
  return cap.reduce(withCap, setPinned(outlined, pinned, true));
}

function withCap(selection: Selection, given: string): Selection {
  const [, path, tokens] = /^([^]+)=([^=]*)$/.exec(given) ?? [];
  if (path === undefined) {
    throw new UsageError(`--cap must be PATH=TOKENS, such as docs=2k, not ${JSON.stringify(given)}.`);
  }
  return setCap(selection, [existingUri(path)], parseTokens('--cap', tokens, 1));
}
