import { resolve } from 'node:path';
import { baseName } from '../../engine/model/uris';
import { quoted } from '../../engine/tools/toolInputError';
import { isOnDisk, pathOfUri } from './disk';
import { errorCode, errorMessage } from './fileSystem';
import { git, gitBytes, GitFailure } from './gitProcess';
import { Refusal } from './packError';

export const UNTRUSTED = 'Git does not run in an untrusted workspace (Restricted Mode).';

export interface GitOptions {
  /** No process is started for an untrusted workspace. */
  readonly trusted: boolean;
  readonly signal?: AbortSignal;
}

/** Git, asked in one folder of a working tree. Whatever goes wrong is a `Refusal` that names the cause. */
export class Repository {
  private constructor(
    readonly folder: string,
    private readonly signal?: AbortSignal,
  ) {}

  static async open(folder: string, { trusted, signal }: GitOptions): Promise<Repository> {
    if (!trusted) throw new Refusal(UNTRUSTED);
    const repository = new Repository(folder, signal);
    if (!isOnDisk(folder)) throw new Refusal(`Git cannot read ${repository.name}, which is not on a disk.`);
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
    const { folder, signal } = this;
    return gitBytes(pathOfUri(folder), args, { input, signal }).catch((error: unknown) => this.refuse(error));
  }

  /** For questions that git answers with an error when there is no such thing. */
  find(args: readonly string[]): Promise<string | undefined> {
    return git(pathOfUri(this.folder), args, this.signal).then(
      (output) => output.replace(/\n$/, ''),
      (error: unknown) => (error instanceof GitFailure ? undefined : this.refuse(error)),
    );
  }

  /** Only the id that this gives is passed on to git, never the ref. */
  async findCommit(ref: string): Promise<string | undefined> {
    if (ref.startsWith('-')) {
      throw new Refusal(`${quoted(ref)} is no branch, tag or commit: a ref cannot start with "-".`);
    }
    if (ref.includes('\0')) return undefined;
    const found = await this.find(['rev-parse', '--verify', '--quiet', `${ref}^{commit}`]);
    return /^[0-9a-f]+$/.exec(found ?? '')?.[0];
  }

  async head(): Promise<string> {
    const head = await this.findCommit('HEAD');
    if (head === undefined) throw new Refusal(`${this.name} has no commits yet. Add its files instead.`);
    return head;
  }

  async commit(ref: string): Promise<string> {
    const commit = await this.findCommit(ref);
    if (commit !== undefined) return commit;
    await this.head();
    throw new Refusal(`Git knows no branch, tag or commit ${quoted(ref)} in ${this.name}.`);
  }

  /** Where the current branch left `ref`. */
  async mergeBase(ref: string): Promise<string> {
    const base = await this.find(['merge-base', await this.commit(ref), await this.head()]);
    if (base !== undefined) return base;
    throw new Refusal(
      `${quoted(ref)} shares no commit with the current branch. In a shallow clone, fetch more history.`,
    );
  }

  /** The paths of the folders with its HEAD and index, and with its refs. They differ in a linked worktree. */
  async gitFolders(): Promise<{ own: string; common: string }> {
    const pathOf = async (option: string): Promise<string> =>
      resolve(pathOfUri(this.folder), (await this.run(['rev-parse', option])).replace(/\n$/, ''));
    return { own: await pathOf('--git-dir'), common: await pathOf('--git-common-dir') };
  }

  private refuse(error: unknown): never {
    this.signal?.throwIfAborted();
    if (errorCode(error) === 'ENOENT') throw new Refusal('Git is not installed, or not on PATH.');
    const output = error instanceof GitFailure ? error.output : '';
    if (/not a git repository|must be run in a work tree|cannot change to/.test(output)) {
      throw new Refusal(`${this.name} is not in a git repository.`);
    }
    if (/promisor remote|lazy fetching/.test(output)) {
      throw new Refusal(
        `This partial clone lacks the old files. Run the same "git diff" once to fetch them.`,
      );
    }
    throw new Refusal(`Git failed in ${this.name}: ${errorMessage(error)}`);
  }
}
