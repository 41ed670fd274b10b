import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';

const IS_WINDOWS = process.platform === 'win32';

/**
 * The absolute path of git: the first of `preferred` that exists, or else the one on PATH. The working folder may be
 * a repository that holds a `git.exe`, and Windows looks there first for a bare name, as does the `which` package.
 * Relative entries of PATH lead there too, so they do not count.
 */
export function findGit(preferred: readonly string[] = []): string | undefined {
  const named = IS_WINDOWS ? preferred.flatMap((path) => [path, `${path}.exe`]) : preferred;
  return named.find(isProgram) ?? findOnPath(IS_WINDOWS ? 'git.exe' : 'git');
}

/** The absolute path of a program in an absolute folder of PATH. On Windows, `name` has its extension. */
export function findOnPath(name: string): string | undefined {
  return searchPath()
    .split(delimiter)
    .map((folder) => join(IS_WINDOWS ? folder.replaceAll('"', '') : folder, name))
    .find(isProgram);
}

function searchPath(): string {
  if (!IS_WINDOWS) return process.env.PATH ?? '/usr/bin:/bin';
  // Windows spells it `Path`, and a worker thread's environment does not ignore case.
  return Object.entries(process.env).find(([name]) => name.toUpperCase() === 'PATH')?.[1] ?? '';
}

function isProgram(path: string): boolean {
  if (!isAbsolute(path)) return false;
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
