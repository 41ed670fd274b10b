import { Option } from 'commander';
import { tokenizerOf } from '../engine/budget/model';
import { isTrace } from '../engine/citations/citations';
import { unresolvedFrames } from '../engine/citations/mentionedFiles';
import { describeRequest, type RequestedFiles } from '../engine/citations/requestedFiles';
import { plural } from '../engine/model/numbers';
import { nearest } from '../engine/model/uris';
import { safeName } from '../engine/render/layout';
import { pickedUris } from '../engine/selection/picks';
import { add, type Selection } from '../engine/selection/selection';
import { DISK, isOnDisk } from '../node/platform/disk';
import { errorMessage } from '../node/platform/fileSystem';
import { dependencyFrames } from '../node/sources/files/dependencyFrames';
import type { FileQuery, FoundFile } from '../node/sources/files/findFiles';
import { changedFiles, describeLeftOut } from '../node/sources/git/changedFiles';
import { addCommitFiles } from '../node/sources/git/commitFiles';
import { rangeOf, scopeOfFlags } from '../node/sources/git/scope';
import { SOURCES } from '../node/sources/registry';
import { parseRemoteAddress, type RemoteAddress } from '../node/sources/remote/remoteAddress';
import { fetchRemote } from '../node/sources/remote/remoteFiles';
import { type LoadedSet, loadSet } from '../node/sources/sets/openSets';
import { setWarnings } from '../node/sources/sets/setWarnings';
import type { FlagContext, Input } from '../node/sources/source';
import { readSent } from '../node/library/remembered';
import { type FlagValues, UsageError } from './flags';
import { addPicks, modelNamed } from './inputs';
import { tell } from './output';
import type { Run } from './packer';
import { isFolder } from './paths';
import { readText } from './readText';
import { listLine } from './report';

/** The flags that pick files in other ways than by path, and those that several sources share. */
const SHARED_FLAGS = {
  '--include <glob>...': 'The files that match, in the folders and remote repositories given or in ".".',
  '--files-from <file>...': "The files and lines that a text names: a stack trace, a model's answer.",
  '--dependency-frames': 'With --files-from: also the frames in installed packages where a trace ends.',
  '--remote <url>...':
    'A repository, by a git URL, a web address or owner/name. #REF chooses a branch or tag.',
  '--changed': 'The files that git shows as changed and not yet committed.',
  '--staged': 'Count only staged changes for --changed and --diff. Alone, it implies --changed.',
  '--since <ref>':
    'Count all changes since the branch left this ref, or those of A..B, or of one commit as A^!. Alone, it implies --changed.',
};

/** With the flag of each source that has one. */
export const SOURCE_FLAGS: typeof SHARED_FLAGS = {
  ...SHARED_FLAGS,
  ...Object.fromEntries(SOURCES.flatMap(({ flag }) => (flag ? [[flag.usage, flag.help]] : []))),
};

type Values = FlagValues<typeof SHARED_FLAGS>;

export function sourcesIn(values: Values): string[] {
  return Object.keys(SOURCE_FLAGS).filter((usage) => valuesOf(usage, values).length > 0);
}

/** The input's selection with all that the flags add. A saved set that is the only source also gives its task. */
export async function withSources(
  input: Input,
  values: Values,
  { packer, fileSystem, options: runOptions }: Run,
): Promise<LoadedSet> {
  const root = input.workspace.roots[0]?.uri ?? '';
  const { include, staged, since } = values;
  if (values.dependencyFrames && !values.filesFrom)
    throw new UsageError('--dependency-frames needs --files-from.');
  if (staged && since !== undefined) throw new UsageError('Give --staged or --since, not both.');
  const addresses = (values.remote ?? []).map(addressOf);
  const sets = valuesOf('--set', values);
  for (const name of sets) tell(await setWarnings(root, name, fileSystem));
  const picks = pickedUris(input.selection);
  if (sets[0] !== undefined && sets.length === 1 && picks.length === 0 && sourcesIn(values).length === 1) {
    const loaded = await loadSet(root, sets[0], fileSystem);
    return { ...loaded, selection: mergeRules(loaded.selection, input.selection) };
  }

  const find = (folders: readonly string[], query: FileQuery): Promise<FoundFile[]> =>
    packer.find({ ...input, selection: add({}, folders), query });
  const encoding = input.workspace.encodings?.[root];
  let { selection } = input;
  let remoteFiles = 0;
  for (const address of addresses) {
    const { trusted, gitPaths } = input.workspace;
    const options = { ...runOptions, trusted, gitPaths, mayPrompt: true, globs: include, encoding };
    const remote = await fetchRemote(address, options);
    selection = remote.addTo(selection);
    remoteFiles += remote.fileCount;
    tell([`Read ${safeName(remote.description)}.`]);
  }
  if (include) {
    const folders = picks.filter(isFolder);
    const found = await find(folders.length + addresses.length > 0 ? folders : [root], { globs: include });
    const globs = include.map((glob) => JSON.stringify(glob)).join(' or ');
    if (found.length + remoteFiles === 0) throw new Error(`No file matches --include ${globs}.`);
    const unpicked = Object.fromEntries(folders.map((uri) => [uri, { picked: undefined }]));
    selection = addPicks(mergeRules(selection, unpicked), found);
  }

  const context: FlagContext = {
    folder: root,
    staged,
    since,
    readText: (path) => readText(path, fileSystem, encoding),
    usageError: (message) => new UsageError(message),
  };
  const scope = scopeOfFlags(context);
  const range = rangeOf(scope);
  const hasGitSource = SOURCES.some(
    ({ flag, usesGit }) => usesGit && flag && valuesOf(flag.usage, values).length > 0,
  );
  const wantsChanged = values.changed || (scope.of !== 'working' && !hasGitSource);
  if (wantsChanged && range !== undefined) selection = addCommitFiles(selection, root, range);

  const besides = values.filesFrom ? await storedFilesOf({ ...input, selection }, packer) : [];
  for (const path of values.filesFrom ?? []) {
    const { text } = await readText(path, fileSystem, encoding);
    const selected = pickedUris(selection).filter(isOnDisk);
    const packed =
      selected.length > 0
        ? await find(selected, { globs: [] })
        : (await readSent(input.workspace)).files.filter(({ inConversation }) => inConversation);
    const packPaths = packed.map((file) => file.path);
    const requested = await packer.requested({
      ...input,
      selection: add({}, [root]),
      answer: text,
      packPaths,
      besides,
    });
    const { files: found, notAskedFor } = requested;
    // Beside other sources that is no failure, as when the same output is also the log.
    const verb = notAskedFor.length > 0 ? 'asks for' : 'names';
    if (found.length === 0) tell([`--files-from ${JSON.stringify(path)} ${verb} no file of this folder.`]);
    selection = addRequested(selection, found);
    tell(describeRequested(text, requested));
    const frames = isTrace(text) ? await dependencyFrames(text, found, [root], DISK) : [];
    if (values.dependencyFrames) selection = addPicks(selection, frames);
    tell(describeDependencyFrames(frames, values));
  }

  for (const { flag } of SOURCES) {
    if (!flag) continue;
    for (const value of valuesOf(flag.usage, values)) selection = await flag.add(selection, value, context);
  }

  if (wantsChanged && range === undefined) {
    const options = { trusted: true, fileSystem: DISK, skipRules: input.skipRules };
    const { uris, leftOut } = await changedFiles(root, scope, options);
    selection = add(selection, uris);
    if (leftOut.length > 0)
      tell([`Left out ${plural(leftOut.length, 'changed file')}: ${describeLeftOut(leftOut)}.`]);
    if (uris.length + leftOut.length === 0) tell(['No file has changed.']);
  }
  return { selection };
}

/** The files of the remote repositories and past commits, which a text may name as the pack does. */
async function storedFilesOf(input: Input, packer: Run['packer']): Promise<FoundFile[]> {
  const rules = Object.entries(input.selection).filter(([, { origin }]) => origin);
  if (rules.length === 0) return [];
  const { files } = await packer.count(
    { ...input, selection: Object.fromEntries(rules) },
    tokenizerOf(modelNamed()),
  );
  return files.map(({ uri, path }) => ({ uri, path }));
}

/** A repository or range of commits whose files are named gives only those, since no flag could leave the rest out. */
function addRequested(selection: Selection, found: readonly FoundFile[]): Selection {
  const picks = found.flatMap(
    ({ uri }) => nearest(uri, (at) => (selection[at]?.origin ? at : undefined)) ?? [],
  );
  const narrowed = Object.fromEntries(picks.map((uri) => [uri, { state: 'unticked' } as const]));
  return addPicks(mergeRules(selection, narrowed), found);
}

function addressOf(given: string): RemoteAddress {
  try {
    return parseRemoteAddress(given);
  } catch (error) {
    throw new UsageError(`--remote: ${errorMessage(error)}`);
  }
}

function describeDependencyFrames(
  frames: readonly FoundFile[],
  { dependencyFrames: isAsked }: Values,
): string[] {
  const names = frames.map(({ path }) => safeName(path));
  if (!isAsked)
    return listLine('The trace ends in an installed package. --dependency-frames adds lines of', names);
  if (names.length > 0) return listLine('Added the lines around the frames in', names);
  return ['--dependency-frames added nothing: no trace ends in a package that is installed here.'];
}

function describeRequested(text: string, requested: RequestedFiles): string[] {
  const { kind, files, unresolved, notAskedFor, unreadNumbers } = requested;
  if (kind !== 'log' || !isTrace(text)) {
    // A plain list of paths needs no echo.
    const isEchoed = notAskedFor.length + unreadNumbers.length > 0 || files.some(({ lines }) => lines);
    const understood = isEchoed ? files : [];
    return [
      ...listLine(
        'Asked for',
        understood.map((file) => describeRequest({ ...file, path: safeName(file.path) })),
      ),
      ...listLine('Named but not asked for', notAskedFor.map(safeName)),
      ...listLine('Numbers not understood', unreadNumbers),
      ...listLine('Not found', unresolved.map(safeName)),
    ];
  }
  const { missing, inDependencies } = unresolvedFrames(text, files);
  return [
    ...listLine('Frames in no file of this folder', missing.map(safeName)),
    ...listLine('Frames in dependencies', inDependencies.map(safeName)),
  ];
}

/** One text for each time that the flag counts: "true" for a flag that takes no value. */
function valuesOf(usage: string, values: Record<string, unknown>): string[] {
  return [values[new Option(usage).attributeName()] ?? []].flat().map(String);
}

/** Where both have a rule for a URI, the fields of `over` win. */
function mergeRules(base: Selection, over: Selection): Selection {
  const merged = Object.entries(over).map(([uri, rule]) => [uri, { ...base[uri], ...rule }] as const);
  return { ...base, ...Object.fromEntries(merged) };
}
