import { git } from './git';

/** The 1-based lines of the parent's file that one hunk needs. */
export interface Site {
  path: string;
  lines: number[];
}

export interface Task {
  commit: string;
  parent: string;
  message: string;
  sites: Site[];
}

/** By path, the 1-based inclusive ranges that were kept whole. */
export type Kept = Map<string, readonly (readonly [number, number])[]>;

// The benchmark has its own idea of source and tests, so that a change to the product's cannot change the tasks.
export const CODE = /\.([cm]?[jt]sx?|vue|pyx?|go|rs|java|kt|cs|[ch](pp)?|cc|rb|php|swift|sh)$/;
export const TEST =
  /(^|\/)(tests?|__tests__|specs?|e2e|testdata|[^/]*-tests?)\/|(^|\/)(test_[^/]*|conftest\.py)$|[._-](test|spec)(-d)?\.\w+$/;
const FIX = /\bfix(e[sd]|ing)?\b/i;
const NO_CODE_FIX = /\b(typos?|spelling|docs?|documentation|docstrings?|lint(s|er|ing)?|tests?)\b/i;
const [LEAST_WORDS, MOST_FILES, MOST_HUNKS] = [6, 3, 10];

/** The newest `count` fixes committed before the day `before`, newest first. */
export function tasksOf(repository: string, count: number, before: string): Task[] {
  const log = git(repository, [
    'log',
    '--no-merges',
    '-z',
    `--before=${before}T00:00:00Z`,
    '--format=%H %P%n%B',
  ]);
  const tasks: Task[] = [];
  for (const entry of String(log).split('\0')) {
    if (tasks.length === count) break;
    const [ids, ...lines] = entry.split('\n');
    const [commit, parent] = ids.split(' ');
    const message = lines.join('\n').trim();
    if (!parent || !FIX.test(lines[0]) || NO_CODE_FIX.test(lines[0])) continue;
    if (message.split(/\s+/).length < LEAST_WORDS) continue;
    const sites = sitesOf(repository, parent, commit);
    if (sites.length > 0) tasks.push({ commit, parent, message, sites });
  }
  return tasks;
}

export function recallOf(sites: Site[], kept: Kept): number {
  const isKept = ({ path, lines }: Site) =>
    lines.every((line) => kept.get(path)?.some(([first, last]) => first <= line && line <= last));
  return sites.filter(isKept).length / sites.length;
}

/** None if the commit changes too much. */
function sitesOf(repository: string, parent: string, commit: string): Site[] {
  const diff = (...args: string[]) =>
    String(git(repository, ['diff-tree', '-r', '--no-renames', parent, commit, ...args]));
  const files = [...diff('--name-status', '-z').matchAll(/(\w)\0([^\0]+)\0/g)]
    .map(([, status, path]) => ({ path, isNew: status === 'A' }))
    .filter(({ path }) => CODE.test(path) && !TEST.test(path));
  if (files.length > MOST_FILES) return [];
  const hunks = files.flatMap((file) =>
    [...diff('-U0', '--', `:(literal)${file.path}`).matchAll(/(?:^|\n)@@ -(\d+)(?:,(\d+))? /g)].map(
      ([, first, count = '1']) => ({
        ...file,
        first: Number(first),
        count: Number(count),
      }),
    ),
  );
  if (hunks.length > MOST_HUNKS) return [];

  return hunks.flatMap(({ path, isNew, first, count }) => {
    if (isNew) return [];
    const text = String(git(repository, ['cat-file', 'blob', `${parent}:${path}`])).split('\n');
    const filled = (from: number, length: number) =>
      Array.from({ length }, (_, at) => from + at).filter((line) => text[line - 1]?.trim());
    const lines = count > 0 ? filled(first, count) : filled(1, first).slice(-1);
    return lines.length > 0 ? { path, lines } : [];
  });
}
