// Commits that are read from git alone, whatever is checked out: `A..B`, or `A^!` for one commit.
import { quoted } from '../../../engine/tools/toolInputError';
import { PackError } from '../../platform/packError';
import type { Repository } from '../../platform/repository';

/** The ids of the commits before and after a range. */
export interface CommitRange {
  /** Absent before a repository's first commit. */
  readonly from?: string;
  readonly to: string;
}

const ONE_COMMIT = /\^!$/;

/** No branch or tag can have such a name. */
export function isRange(ref: string): boolean {
  return ref.includes('..') || ONE_COMMIT.test(ref);
}

/** For labels and messages: "main..feature", or "1a2b3c4" for one commit. */
export function rangeName(range: string): string {
  return range.replace(ONE_COMMIT, '');
}

/** `A..B` starts where B left A, as a pull request does. A merge is compared with its first parent. */
export async function resolveRange(repository: Repository, range: string): Promise<CommitRange> {
  if (ONE_COMMIT.test(range)) return oneCommit(repository, rangeName(range));
  const [base, tip] = range.split(/\.{2,3}(.*)/s).map((end) => end || 'HEAD');
  const [start, to] = [await repository.commit(base ?? ''), await repository.commit(tip ?? '')];
  const from = await repository.find(['merge-base', start, to]);
  if (from !== undefined) return { from, to };
  throw new PackError(
    `The ends of ${quoted(range)} share no commit. In a shallow clone, fetch more history.`,
  );
}

async function oneCommit(repository: Repository, ref: string): Promise<CommitRange> {
  const to = await repository.commit(ref);
  // At the edge of a shallow clone, only the commit's own text tells it from a first commit.
  const parent = /^tree \w+\nparent (\w+)/.exec(await repository.run(['cat-file', 'commit', to]))?.[1];
  if (parent === undefined || (await repository.findCommit(parent))) return { from: parent, to };
  throw new PackError(`This shallow clone lacks the commit before ${quoted(ref)}. Fetch more history.`);
}
