import * as z from 'zod/mini';
import { isWithin } from '../../../engine/model/uris';
import type { LabelledOrigin } from '../../../engine/selection/origin';
import { addOrigin, type Selection } from '../../../engine/selection/selection';
import { FileContent } from '../../documents/fileContent';
import { PackError } from '../../platform/packError';
import { Repository } from '../../platform/repository';
import { countSchema, type PickReader, type Source, uriSchema } from '../source';
import { isRange, rangeName, resolveRange } from './commitRange';
import { labelInFolder, sinceSchema } from './scope';

type GitLogOrigin = z.infer<typeof originSchema>;
export type GitLogRange = Pick<GitLogOrigin, 'commits' | 'since'>;

const originSchema = z.lazy(() =>
  z.object({
    kind: z.literal('log'),
    folder: uriSchema,
    /** The most to bring, newest first. */
    commits: countSchema,
    /** Only the commits that this ref lacks, or those of this range. */
    since: z.optional(z.string()),
  }),
);

const entrySchema = z.lazy(() =>
  z.object({ log: countSchema.check(z.describe('So many recent commits.')), since: z.optional(sinceSchema) }),
);

/** The recent commits of a folder. Selections and saved sets store it as `log`. */
export const GIT_LOG: Source<GitLogOrigin, z.infer<typeof entrySchema>> = {
  kind: 'log',
  originSchema,
  row: { icon: 'git-commit', tooltip: 'Recent commits.', whenEmpty: 'no commits' },
  usesGit: true,
  inSets: {
    key: 'log',
    entrySchema,
    toEntry: ({ commits, since }) => ({ log: commits, ...(since && { since }) }),
    fromEntry: ({ log, since }, { folder, folderName }) =>
      gitLogPick(folder, { commits: log, since }, folderName),
  },
  flag: {
    usage: '--commits <number>',
    help: "The most recent commits; with --since, only the branch's.",
    add(selection, value, { folder, since, usageError }) {
      if (!/^[1-9]\d{0,5}$/.test(value))
        throw usageError(`--commits must be a positive whole number, not ${JSON.stringify(value)}.`);
      return addGitLog(selection, folder, { commits: Number(value), since });
    },
  },
  createReader: gitLogReader,
};

export function addGitLog(selection: Selection, ...pick: Parameters<typeof gitLogPick>): Selection {
  return addOrigin(selection, gitLogPick(...pick));
}

function gitLogPick(folder: string, range: GitLogRange, folderName?: string): LabelledOrigin<GitLogOrigin> {
  const { since } = range;
  const label =
    since === undefined ? 'git log' : `commits ${isRange(since) ? 'of' : 'since'} ${rangeName(since)}`;
  return { label: labelInFolder(label, folderName), origin: { kind: 'log', folder, ...range } };
}

function gitLogReader(pick: string): PickReader<GitLogOrigin> {
  let content: FileContent | undefined;
  return {
    async read(origin, { workspace, signal }) {
      const log = await gitLogOf(await Repository.open(origin.folder, { ...workspace, signal }), origin);
      content = FileContent.of('', log, content);
      return [[pick, log === '' ? { reason: 'no-changes' } : { content, kind: 'gitLog' }]];
    },
    reuse: {
      dependsOn: (_, { workspace }) => workspace.trusted,
      // A change at `.git` stands for a commit or a moved ref.
      isOutdatedBy: ({ folder }, { uri }) =>
        isWithin(uri, `${folder}/.git`) || isWithin(`${folder}/.git`, uri),
    },
  };
}

/** The message is indented, so that only a commit starts a line. Addresses are left out. */
const FORMAT = 'commit %h %ad %an%n%w(0,2,2)%B';

/** The commits that touch the folder, newest first; '' if there are none. */
export async function gitLogOf(repository: Repository, { commits, since }: GitLogRange): Promise<string> {
  if (!Number.isSafeInteger(commits) || commits < 1) {
    throw new PackError(`The number of commits must be a whole number above 0, not ${commits}.`);
  }
  const isTop = (await repository.run(['rev-parse', '--show-prefix'])).trim() === '';
  const log = await repository.run([
    ...['log', `--max-count=${Math.min(commits, 2 ** 31 - 1)}`, `--format=${FORMAT}`, '--date=short'],
    ...['--no-show-signature', '--no-notes', '--no-color', '--no-follow', '--encoding=UTF-8'],
    ...(await revisions(repository, since)),
    ...(isTop ? ['--'] : ['--', '.']),
  ]);
  return log.replace(/^ +$/gm, '').replace(/\n+$/, '\n');
}

async function revisions(repository: Repository, since: string | undefined): Promise<string[]> {
  const { from, to } =
    since !== undefined && isRange(since)
      ? await resolveRange(repository, since)
      : { to: await repository.head(), from: since === undefined ? since : await repository.commit(since) };
  return from === undefined ? [to] : [to, `^${from}`];
}
