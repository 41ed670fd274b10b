import { isAbsolute, posix } from 'node:path';
import { isFrame, isInDependency, sampleFileCitations } from '../../../engine/citations/citations';
import type { MentionedFile } from '../../../engine/citations/mentionedFiles';
import { plainLog } from '../../../engine/citations/plainLog';
import { joinRanges, type LineRange } from '../../../engine/model/ranges';
import { childUri, uriBelow } from '../../../engine/model/uris';
import { uriOfPath } from '../../platform/disk';
import { type FileSystem, realUri } from '../../platform/fileSystem';

const MAX_FRAMES = 10;
const LINES_AROUND_FRAME = 20;
const VIRTUAL_ENVIRONMENTS = ['.venv', 'venv', 'env'];

/** A source file of an installed package, with its path from the package's name on. A trace can name nothing else. */
const INSTALLED =
  /^(?:.*\/)?(?:node_modules|site-packages|dist-packages|vendor|gems|pkg\/mod|\.?cargo\/(?:registry\/src\/[^/]+|git\/checkouts))\/(.+\.(?:[cm]?[jt]sx?|py|rb|php|go|rs))$/;

/**
 * If a trace ends inside installed packages: the lines around its frames there, from where it threw back to the
 * user's own code. Each `path` starts at the package's name. Frames whose file is not on this machine are absent,
 * as are those in the files that were `found` in the workspace, such as a committed `vendor` folder's.
 */
export async function dependencyFrames(
  trace: string,
  found: readonly MentionedFile[],
  roots: readonly string[],
  fileSystem: FileSystem,
): Promise<MentionedFile[]> {
  const files = new Map<string, MentionedFile>();
  for (const { path, line } of innermostInstalled(trace)) {
    const uri = await locate(path, roots, fileSystem);
    if (uri === undefined || found.some((file) => file.uri === uri)) continue;
    const around: LineRange = [Math.max(1, line - LINES_AROUND_FRAME), line + LINES_AROUND_FRAME];
    const lines = joinRanges([...(files.get(uri)?.lines ?? []), around]);
    files.set(uri, { uri, path: INSTALLED.exec(path)?.[1] ?? path, lines });
  }
  return [...files.values()];
}

function innermostInstalled(trace: string): { path: string; line: number }[] {
  const frames = sampleFileCitations(plainLog(trace)).filter(isFrame);
  // Python alone prints the innermost frame last.
  if (frames.at(-1)?.path.endsWith('.py')) frames.reverse();
  const own = frames.findIndex(({ path }) => !isInDependency(path));
  return frames
    .slice(0, own < 0 ? undefined : own)
    .map(({ path, line = 1 }) => ({ path: posix.normalize(path.replace(/^file:\/+(?=\/|\w:)/, '')), line }))
    .filter(({ path }) => INSTALLED.test(path))
    .slice(0, MAX_FRAMES);
}

async function locate(
  path: string,
  roots: readonly string[],
  fileSystem: FileSystem,
): Promise<string | undefined> {
  for await (const uri of candidates(path, roots, fileSystem)) {
    const stat = await fileSystem.stat(uri).catch(() => undefined);
    // A link in a package could lead anywhere.
    if (stat?.kind === 'file' && INSTALLED.test(await realUri(fileSystem, uri))) return uri;
  }
  return undefined;
}

/** The path as it stands, and then what it may be in the workspace if the trace is from another machine. */
async function* candidates(
  path: string,
  roots: readonly string[],
  fileSystem: FileSystem,
): AsyncGenerator<string> {
  if (isAbsolute(path)) yield uriOfPath(path);
  const names = path.split('/').filter((name) => name !== '' && name !== '..');
  for (let start = 0; INSTALLED.test(names.slice(start).join('/')); start++)
    for (const root of roots) yield names.slice(start).reduce(childUri, root);

  const inPackages = /-packages\/(.+)/.exec(path)?.[1];
  if (inPackages === undefined) return;
  for (const environment of roots.flatMap((root) =>
    VIRTUAL_ENVIRONMENTS.map((name) => childUri(root, name)),
  )) {
    const versions = await fileSystem.list(childUri(environment, 'lib')).catch(() => []);
    // On Windows there is no folder for Python's version.
    for (const library of [...versions.map(({ name }) => `lib/${name}`), 'Lib'])
      yield uriBelow(environment, `${library}/site-packages/${inPackages}`);
  }
}
