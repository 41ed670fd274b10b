import { execFile } from 'node:child_process';

const MOST_OUTPUT_BYTES = 512 * 1024 * 1024;

/** Set by git for its hooks; they would point every call at one repository, whatever the folder. */
const REPOSITORY_VARIABLES = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX)$/;

/** Runs git in `folder` and gives its output; rejects if git is missing or exits with an error. */
export function git(folder: string, args: readonly string[], signal?: AbortSignal): Promise<string> {
  const inherited = Object.entries(process.env).filter(([name]) => !REPOSITORY_VARIABLES.test(name));
  const env = { ...Object.fromEntries(inherited), GIT_OPTIONAL_LOCKS: '0' };
  // `-C`, not `cwd`, where Windows would look for git.exe first; and no monitor program from its config.
  const fullArgs = ['-C', folder, '-c', 'core.fsmonitor=false', ...args];
  return new Promise((resolve, reject) => {
    const options = { env, signal, maxBuffer: MOST_OUTPUT_BYTES, windowsHide: true };
    execFile('git', fullArgs, options, (error: Error | null, stdout) =>
      error ? reject(error) : resolve(stdout),
    );
  });
}
