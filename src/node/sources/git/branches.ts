import type { Repository } from '../../platform/repository';

export interface Branch {
  /** Such as `main` or `origin/main`. */
  readonly name: string;
  /** Of its last commit, such as "3 days ago". */
  readonly age: string;
  readonly isDefault: boolean;
}

const USUAL_DEFAULTS = ['main', 'master', 'trunk', 'develop'];

/** What the current branch can be compared with: its likely base, then the others, the latest first. */
export async function baseBranches(repository: Repository): Promise<Branch[]> {
  const head = await repository.head();
  const fields = ['HEAD', 'refname', 'refname:short', 'symref:short', 'committerdate:relative'];
  const format = fields.map((field) => `%(${field})`).join('%00');
  const output = await repository.run([
    ...['for-each-ref', '--sort=-committerdate', `--format=${format}`],
    ...['refs/heads', 'refs/remotes'],
  ]);
  const refs = (output.match(/.+/g) ?? []).map((line) => {
    const [mark, full = '', name = '', target = '', age = ''] = line.split('\0');
    const plainName = full.replace(/^refs\/(heads|remotes\/[^/]+)\//, '');
    return { full, name, plainName, target, age, isCurrent: mark === '*' };
  });
  const branches = refs.filter(({ target, name }) => target === '' && !name.startsWith('-'));
  const remoteDefaults = branches.filter(({ name }) => refs.some(({ target }) => target === name));
  const defaultName = [...remoteDefaults.map(({ plainName }) => plainName), ...USUAL_DEFAULTS].find((name) =>
    branches.some(({ plainName }) => plainName === name),
  );

  // Of `main` and `origin/main`, one that is behind would pass off others' commits as this branch's.
  const namesakes = branches.filter(({ plainName }) => plainName === defaultName);
  let best = namesakes[0];
  let fewest = Infinity;
  for (const branch of namesakes.filter(({ isCurrent }) => !isCurrent)) {
    const ahead = Number(await repository.run(['rev-list', '--count', head, `^${branch.full}`, '--']));
    const isLocal = branch.full.startsWith('refs/heads/');
    if (ahead < fewest || (ahead === fewest && isLocal)) [best, fewest] = [branch, ahead];
  }
  const others = branches.filter((branch) => branch !== best && !branch.isCurrent);
  const ordered = best ? [best, ...others] : others;
  return ordered.map((branch) => ({ name: branch.name, age: branch.age, isDefault: branch === best }));
}

/** Enough to choose from. An older tag can still be typed. */
const MOST_TAGS = 500;

/** The latest first. One that shares its name with a branch is called `tags/NAME`. */
export async function latestTags(repository: Repository): Promise<Pick<Branch, 'name' | 'age'>[]> {
  const output = await repository.run([
    ...['for-each-ref', '--sort=-creatordate', `--count=${MOST_TAGS}`],
    ...['--format=%(refname:short)%00%(creatordate:relative)', 'refs/tags'],
  ]);
  return Array.from(output.matchAll(/^([^-\n].*)\0(.*)$/gm), ([, name = '', age = '']) => ({ name, age }));
}

const MOST_COMMITS = 200;

/** Those of the current branch, the latest first. */
export async function latestCommits(
  repository: Repository,
): Promise<{ readonly id: string; readonly subject: string; readonly age: string }[]> {
  const output = await repository.run([
    ...['log', `--max-count=${MOST_COMMITS}`, '--format=%h%x00%s%x00%ar', '--encoding=UTF-8'],
    ...['--no-show-signature', '--no-notes', '--no-color', await repository.head(), '--'],
  ]);
  return Array.from(output.matchAll(/^(\w+)\0(.*)\0(.*)$/gm), ([, id = '', subject = '', age = '']) => ({
    id,
    subject,
    age,
  }));
}
