import picomatch from 'picomatch';
import { type MentionedFile, mentionedFiles } from '../../../engine/citations/mentionedFiles';
import { packagedPaths } from '../../../engine/citations/packagedPaths';
import { plainLog } from '../../../engine/citations/plainLog';
import { type RequestedFiles, requestedFiles } from '../../../engine/citations/requestedFiles';
import { once } from '../../../engine/model/memoize';
import { foldersAbove, parentUri } from '../../../engine/model/uris';
import { pickedUris } from '../../../engine/selection/picks';
import { readTextIfAny } from '../../documents/decode';
import { errorMessage } from '../../platform/fileSystem';
import { PackError } from '../../platform/packError';
import type { Input, SourceServices } from '../source';
import { readFileList } from './fileLists';
import { ListingCache } from './listingCache';
import { namerFor } from './packPaths';
import type { Found } from './walk';

/** Looks among the files that the selection stands for, without reading them. Throws `PackError`. */
export async function findInSelection(
  input: Input,
  query: FileQuery,
  services: SourceServices,
  signal?: AbortSignal,
): Promise<FoundFile[]> {
  const { listed, files } = await listFiles(input, services, signal);
  if ('mentionedIn' in query) {
    const text = plainLog(query.mentionedIn);
    const packaged = await packagedPaths(text, files, ({ uri }) => readTextIfAny(services.fileSystem, uri));
    return mentionedFiles(text, files, packaged);
  }
  if ('uris' in query) {
    const wanted = new Set(query.uris);
    return files.filter(({ uri }) => wanted.has(uri));
  }
  const matches = globTest(query.globs, files);
  const found = files.filter(({ path }) => matches(path));
  const { maxFiles = Infinity, picked = [] } = query;
  if (found.length <= maxFiles) return found;

  const matched = new Set(found.map(({ uri }) => uri));
  // A walk that starts lower down would follow a link that this one passed over as a duplicate.
  const others = listed.filter(({ uri, skip }) =>
    skip ? skip.reason === 'link-duplicate' : !matched.has(uri),
  );
  const picks = pickedUris(input.selection);
  return wholeFolders(found, [...others.map(({ uri }) => uri), ...picks, ...picked], maxFiles);
}

/** Looks for what a model's answer asks for among the files that the selection stands for. Throws `PackError`. */
export async function findRequested(
  input: Input,
  { answer, besides = [], packPaths }: AnswerQuery,
  services: SourceServices,
  signal?: AbortSignal,
): Promise<RequestedFiles> {
  const { files } = await listFiles(input, services, signal);
  const text = plainLog(answer);
  const all = [...new Map([...files, ...besides].map((file) => [file.uri, file])).values()];
  const packaged = await packagedPaths(text, files, ({ uri }) => readTextIfAny(services.fileSystem, uri));
  return readFileList(answer, all, (rest) => requestedFiles(rest, all, { packPaths, packaged }));
}

async function listFiles(
  input: Input,
  { fileSystem, limits }: SourceServices,
  signal?: AbortSignal,
): Promise<{ readonly listed: readonly Found[]; readonly files: FoundFile[] }> {
  const nameOf = namerFor(input.workspace.roots, pickedUris(input.selection));
  const listed = await new ListingCache(fileSystem, limits).of(input, true, signal);
  return { listed, files: listed.filter(({ skip }) => !skip).map(({ uri }) => ({ uri, path: nameOf(uri) })) };
}

/**
 * Tests a path as the pack names it. A pattern without `/` matches at any depth, one that matches a folder
 * takes all in it, and `!` takes files out again. A name that one of `files` has in its path is literal.
 */
export function globTest(
  globs: readonly string[],
  files: readonly { readonly path: string }[] = [],
): (path: string) => boolean {
  const names = once(() => new Set(files.flatMap(({ path }) => path.normalize().split('/'))));
  const patterns = globs.map((glob) => glob.trim().normalize());
  const isNegated = (glob: string): boolean => glob.startsWith('!') && !glob.startsWith('!(');
  const wanted = patterns.filter((glob) => !isNegated(glob)).map((glob) => matcherFor(glob, names));
  const unwanted = patterns.filter(isNegated).map((glob) => matcherFor(glob.slice(1), names));
  return (path) =>
    (wanted.length === 0 || wanted.some((matches) => matches(path))) &&
    !unwanted.some((matches) => matches(path));
}

function matcherFor(given: string, names: () => ReadonlySet<string>): (path: string) => boolean {
  const isWindowsPath = !given.includes('/') && /\\[\w*]/.test(given) && !names().has(given);
  const glob = isWindowsPath ? given.replaceAll('\\', '/') : given;
  if (glob === '') throw new PackError('A pattern is empty. Write one such as src/**/*.ts.');
  if (glob.split('/').includes('..')) {
    throw new PackError(
      `The pattern ${glob} leads out of the workspace. Write it from the workspace's folder.`,
    );
  }
  const isFolder = glob.endsWith('/');
  const body = glob.replace(/\/$/, '').replace(/[^/]+/g, (name) => withLiterals(name, names));
  const pattern = body.includes('/') ? body.replace(/^\.?\//, '') : `**/${body}`;
  // `src/*` stops at the files of that folder.
  const below = pattern.endsWith('*') && !isFolder ? [] : [`${pattern}/**/*`];
  try {
    const patterns = ['', '.'].includes(body) ? '**' : [...(isFolder ? [] : [pattern]), ...below];
    const matches = picomatch(patterns, { dot: true, strictBrackets: true, windows: false });
    return (path) => matches(path.normalize());
  } catch (error) {
    throw new PackError(`The pattern ${glob} is not valid. ${errorMessage(error)}`);
  }
}

/** Routes have names such as `[id]` and `(admin)`. Parentheses are a group only with a `|` or after one of `?*+@!`. */
function withLiterals(name: string, names: () => ReadonlySet<string>): string {
  if (/[()[\]{}]/.test(name) && names().has(name)) return name.replace(/[()[\]{}*?+@!|\\]/g, '\\$&');
  return name.replace(/(?<![?*+@!\\])\(([^()|\\]*)\)/g, '\\($1\\)');
}

/** Each picked folder runs git when it is walked, as on every Copy: about 7 ms, the cost of 100 picked files. */
const MAX_FOLDERS = 500;

/**
 * `wanted`, with folders that have none of `others` below them in place of their files:
 * the largest first, and no more than it takes to come down to `maxPlaces`.
 */
export function wholeFolders(
  wanted: readonly FoundFile[],
  others: readonly string[],
  maxPlaces: number,
): FoundFile[] {
  const mixed = foldersAbove(others);
  const groups = new Map<string, { path: string; members: FoundFile[] }>();
  for (const file of wanted) {
    let { uri, path } = file;
    for (let at = parentUri(uri); at !== undefined && !mixed.has(at); at = parentUri(at)) {
      [uri, path] = [at, path.slice(0, Math.max(0, path.lastIndexOf('/'))) || '.'];
    }
    const group = groups.get(uri) ?? { path, members: [] };
    group.members.push(file);
    groups.set(uri, group);
  }

  const folded = new Set<string>();
  let places = wanted.length;
  for (const [uri, { members }] of [...groups].sort(([, a], [, b]) => b.members.length - a.members.length)) {
    if (places <= maxPlaces || members.length === 1 || folded.size === MAX_FOLDERS) break;
    folded.add(uri);
    places -= members.length - 1;
  }
  return [...groups].flatMap(([uri, { path, members }]) =>
    folded.has(uri) ? { uri, path, files: members.length } : members,
  );
}

/** Files by glob, by URI, or by their paths in a text such as a stack trace. */
export type FileQuery =
  | {
      readonly globs: readonly string[];
      /** With more matches, a folder whose files all match is given in their place. */
      readonly maxFiles?: number;
      /** No folder above one of these is given: adding it would tick them, and leave them cut to their lines. */
      readonly picked?: readonly string[];
    }
  | { readonly uris: readonly string[] }
  | { readonly mentionedIn: string };

export interface AnswerQuery {
  readonly answer: string;
  /** What else the answer may name, such as a diff or a pasted text. */
  readonly besides?: readonly FoundFile[];
  /** The paths of the pack that the model was sent. They decide between files of one name. */
  readonly packPaths?: readonly string[];
}

export interface FoundFile extends MentionedFile {
  /** For a folder: how many files it stands for. */
  readonly files?: number;
}
