import { execFile } from 'node:child_process';
import { resolve } from 'node:path';
import { baseName } from '../../engine/model/uris';
import { quoted } from '../../engine/tools/toolInputError';
import { isOnDisk, pathOfUri } from './disk';
import { errorMessage } from './fileSystem';
import { findGit } from './findGit';
import { PackError } from './packError';

export const UNTRUSTED = 'Git does not run in an untrusted workspace (Restricted Mode).';

export interface ProcessOptions {
  /** Where to look for git before PATH: the editor's `git.path`. */
  readonly gitPaths?: readonly string[];
  readonly signal?: AbortSignal;
  /** Without this, git reaches no other repository. Only for a folder whose config is ours. */
  readonly network?: {
    /** Whether git may ask for a password on the terminal. */
    readonly mayPrompt: boolean;
    /** Gets what git writes to standard error, as it comes. */
    readonly onMessage?: (text: string) => void;
  };
}

export interface GitOptions extends ProcessOptions {
  /** No process is started for an untrusted workspace. */
  readonly trusted: boolean;
}

/** Runs git commands in one folder of a working tree. Every failure becomes a `PackError` that names the cause. */
export class Repository {
  private constructor(
    readonly folder: string,
    private readonly options: ProcessOptions,
  ) {}

  static async open(folder: string, { trusted, gitPaths, signal }: GitOptions): Promise<Repository> {
    if (!trusted) throw new PackError(UNTRUSTED);
    const repository = new Repository(folder, { gitPaths, signal });
    if (!isOnDisk(folder)) throw new PackError(`Git cannot read ${repository.name}, which is not on a disk.`);
    await repository.run(['rev-parse', '--show-toplevel']);
    return repository;
  }

  /** Quoted, for messages. */
  get name(): string {
    return quoted(baseName(this.folder));
  }

  async run(args: readonly string[]): Promise<string> {
    return (await this.bytes(args)).toString();
  }

  bytes(args: readonly string[], input?: string): Promise<Buffer> {
    const { folder, options } = this;
    return gitBytes(pathOfUri(folder), args, { ...options, input }).catch((error: unknown) =>
      this.fail(error),
    );
  }

  /** Like `run`, but undefined when git exits with an error, which is how it says that something does not exist. */
  find(args: readonly string[]): Promise<string | undefined> {
    return git(pathOfUri(this.folder), args, this.options).then(
      (output) => output.replace(/\n$/, ''),
      (error: unknown) => (error instanceof GitFailure ? undefined : this.fail(error)),
    );
  }

  /** The commit id of a user's ref. Pass only this id on to other commands, so that the ref cannot act as an option. */
  async findCommit(ref: string): Promise<string | undefined> {
    if (ref.startsWith('-')) {
      throw new PackError(`${quoted(ref)} is no branch, tag or commit: a ref cannot start with "-".`);
    }
    if (ref.includes('\0')) return undefined;
    const found = await this.find(['rev-parse', '--verify', '--quiet', `${ref}^{commit}`]);
    return /^[0-9a-f]+$/.exec(found ?? '')?.[0];
  }

  async head(): Promise<string> {
    const head = await this.findCommit('HEAD');
    if (head === undefined) throw new PackError(`${this.name} has no commits yet. Add its files instead.`);
    return head;
  }

  async commit(ref: string): Promise<string> {
    const commit = await this.findCommit(ref);
    if (commit !== undefined) return commit;
    await this.head();
    throw new PackError(`Git knows no branch, tag or commit ${quoted(ref)} in ${this.name}.`);
  }

  /** The commit at which the current branch forked from `ref`. */
  async mergeBase(ref: string): Promise<string> {
    const base = await this.find(['merge-base', await this.commit(ref), await this.head()]);
    if (base !== undefined) return base;
    throw new PackError(
      `${quoted(ref)} shares no commit with the current branch. In a shallow clone, fetch more history.`,
    );
  }

  /** `own` holds HEAD and the index, and `common` the refs. The two paths differ in a linked worktree. */
  async gitFolders(): Promise<{ own: string; common: string }> {
    const pathOf = async (option: string): Promise<string> =>
      resolve(pathOfUri(this.folder), (await this.run(['rev-parse', option])).replace(/\n$/, ''));
    return { own: await pathOf('--git-dir'), common: await pathOf('--git-common-dir') };
  }

  private fail(error: unknown): never {
    this.options.signal?.throwIfAborted();
    if (error instanceof PackError) throw error;
    const output = error instanceof GitFailure ? error.output : '';
    if (/not a git repository|must be run in a work tree|cannot change to/.test(output)) {
      throw new PackError(`${this.name} is not in a git repository.`);
    }
    if (/promisor remote|lazy fetching/.test(output)) {
      throw new PackError(
        `This partial clone lacks the old files. Run the same "git diff" once to fetch them.`,
      );
    }
    throw new PackError(`Git failed in ${this.name}: ${errorMessage(error)}`);
  }
}

const MAX_OUTPUT_BYTES = 512 * 1024 * 1024;

/** Set by git for its hooks; they would point every call at one repository, whatever the folder. */
const REPOSITORY_VARIABLES = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX)$/;

const GIT_ENVIRONMENT = {
  GIT_OPTIONAL_LOCKS: '0',
  // A partial clone would fetch missing objects, running whatever program the repository's config names.
  GIT_NO_LAZY_FETCH: '1',
  LC_ALL: 'C',
};

function networkEnvironment(network: ProcessOptions['network']): Record<string, string> {
  if (!network) return { GIT_ALLOW_PROTOCOL: '' };
  return network.mayPrompt ? {} : { GIT_TERMINAL_PROMPT: '0' };
}

/** Git ran and exited with an error. The message is the first line that it gave as the cause. */
export class GitFailure extends Error {
  constructor(readonly output: string) {
    super(/^(?:fatal|error): (.*)/m.exec(output)?.[1] ?? output.trim().split('\n')[0]);
  }
}

/** Runs git in `folder` and gives its output; rejects if git is missing, or with `GitFailure`. */
export async function git(folder: string, args: readonly string[], options: ProcessOptions): Promise<string> {
  return (await gitBytes(folder, args, options)).toString();
}

function gitBytes(
  folder: string,
  args: readonly string[],
  { input, gitPaths, signal, network }: ProcessOptions & { readonly input?: string },
): Promise<Buffer> {
  const program = findGit(gitPaths);
  if (program === undefined) return Promise.reject(new PackError('Git is not installed, or not on PATH.'));
  const inherited = Object.entries(process.env).filter(([name]) => !REPOSITORY_VARIABLES.test(name));
  const env = { ...Object.fromEntries(inherited), ...GIT_ENVIRONMENT, ...networkEnvironment(network) };
  // The repository's config could name any program as its file system monitor.
  const fullArgs = ['-C', folder, '--no-pager', '-c', 'core.fsmonitor=false', ...args];
  return new Promise((resolve, reject) => {
    const options = { env, signal, maxBuffer: MAX_OUTPUT_BYTES, windowsHide: true };
    const child = execFile(program, fullArgs, { ...options, encoding: 'buffer' }, (error, stdout, stderr) => {
      const failure: Error | null = typeof error?.code === 'number' ? new GitFailure(String(stderr)) : error;
      if (failure) reject(failure);
      else resolve(stdout);
    });
    if (network) child.stderr?.on('data', (chunk) => network.onMessage?.(String(chunk)));
    // A write fails if git exits early; the exit code and stderr then give the cause.
    child.stdin?.on('error', () => undefined).end(input);
  });
}
