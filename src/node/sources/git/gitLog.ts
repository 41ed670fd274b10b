import { isWithin } from '../../../engine/model/uris';
import { FileContent } from '../../documents/fileContent';
import { Refusal } from '../../platform/packError';
import { Repository } from '../../platform/repository';
import { type OriginOf, PickLoader, type PickReader } from '../pickLoader';
import type { Source } from '../source';
import type { LogRange } from './scope';

/** The recent commits of a folder. Its stored kind is `log`. */
export const GIT_LOG: Source = { kind: 'log', createLoader: () => new PickLoader('log', logReader) };

function logReader(pick: string): PickReader<OriginOf<'log'>> {
  let content: FileContent | undefined;
  return {
    async read(origin, { workspace: { trusted }, signal }) {
      const log = await logOf(await Repository.open(origin.folder, { trusted, signal }), origin);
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
export async function logOf(repository: Repository, { commits, since }: LogRange): Promise<string> {
  if (!Number.isSafeInteger(commits) || commits < 1) {
    throw new Refusal(`The number of commits must be a whole number above 0, not ${commits}.`);
  }
  const isTop = (await repository.run(['rev-parse', '--show-prefix'])).trim() === '';
  const log = await repository.run([
    ...['log', `--max-count=${Math.min(commits, 2 ** 31 - 1)}`, `--format=${FORMAT}`, '--date=short'],
    ...['--no-show-signature', '--no-notes', '--no-color', '--no-follow', '--encoding=UTF-8'],
    await repository.head(),
    ...(since === undefined ? [] : [`^${await repository.commit(since)}`]),
    ...(isTop ? ['--'] : ['--', '.']),
  ]);
  return log.replace(/^ +$/gm, '').replace(/\n+$/, '\n');
}
