import { execFile } from 'node:child_process';

const MOST_OUTPUT_BYTES = 512 * 1024 * 1024;

/** Set by git for its hooks; they would point every call at one repository, whatever the folder. */
const REPOSITORY_VARIABLES = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX)$/;

const OWN_VARIABLES = {
  GIT_OPTIONAL_LOCKS: '0',
  // A partial clone would fetch what it lacks, through whatever program its config names.
  GIT_NO_LAZY_FETCH: '1',
  GIT_ALLOW_PROTOCOL: '',
  LC_ALL: 'C',
};

/** Git ran and exited with an error. The message is the first line that it gave as the cause. */
export class GitFailure extends Error {
  constructor(readonly output: string) {
    super(/^(?:fatal|error): (.*)/m.exec(output)?.[1] ?? output.trim().split('\n')[0]);
  }
}

/** Runs git in `folder` and gives its output; rejects if git is missing, or with `GitFailure`. */
export async function git(folder: string, args: readonly string[], signal?: AbortSignal): Promise<string> {
  return (await gitBytes(folder, args, { signal })).toString();
}

export function gitBytes(
  folder: string,
  args: readonly string[],
  { input, signal }: { readonly input?: string; readonly signal?: AbortSignal },
): Promise<Buffer> {
  const inherited = Object.entries(process.env).filter(([name]) => !REPOSITORY_VARIABLES.test(name));
  const env = { ...Object.fromEntries(inherited), ...OWN_VARIABLES };
  // `-C`, not `cwd`, where Windows would look for git.exe first; and no monitor program from its config.
  const fullArgs = ['-C', folder, '--no-pager', '-c', 'core.fsmonitor=false', ...args];
  return new Promise((resolve, reject) => {
    const options = { env, signal, maxBuffer: MOST_OUTPUT_BYTES, windowsHide: true };
    const child = execFile('git', fullArgs, { ...options, encoding: 'buffer' }, (error, stdout, stderr) => {
      const failure: Error | null = typeof error?.code === 'number' ? new GitFailure(String(stderr)) : error;
      if (failure) reject(failure);
      else resolve(stdout);
    });
    // If git ends before it has read this, its exit says why.
    child.stdin?.on('error', () => undefined).end(input);
  });
}
