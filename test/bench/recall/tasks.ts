import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { git } from './git';

/** Lines, from 1, that count only if all are kept: one hunk of a fix, or one line that an answer cites. */
export interface Site {
  path: string;
  lines: number[];
}

export interface Task {
  id: string;
  /** The commit whose tree is packed. */
  base: string;
  text: string;
  sites: Site[];
}

/** One line of a file of tasks. */
interface TaskRecord extends Omit<Task, 'sites'> {
  /** As `owner/name`. */
  repo: string;
  sites?: LineRecord[];
  cited?: LineRecord[];
}

interface LineRecord {
  path: string;
  from: number;
  to: number;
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
    if (sites.length > 0) tasks.push({ id: commit.slice(0, 10), base: parent, text: message, sites });
  }
  return tasks;
}

/** The tasks of a JSON Lines file that are on this repository, oldest first: at most `count`, evenly spaced. */
export function tasksIn(file: string, repository: string, count = Infinity): Task[] {
  const records = readFileSync(file, 'utf8')
    .split('\n')
    .filter((line) => line.trim())
    .map((line) => JSON.parse(line) as TaskRecord)
    .filter(({ repo }) => basename(repo) === basename(repository));
  const dateOf = (base: string) => Number(git(repository, ['log', '-1', '--format=%ct', base, '--']));
  const step = Math.max(1, records.length / count);
  return records
    .map((record) => ({ record, date: dateOf(record.base) }))
    .sort((a, b) => a.date - b.date)
    .filter((_, at) => Math.floor(at / step) !== Math.floor((at - 1) / step))
    .map(({ record }) => taskOf(record));
}

function taskOf({ id, base, text, sites, cited }: TaskRecord): Task {
  const linesOf = ({ from, to }: LineRecord) => Array.from({ length: to - from + 1 }, (_, at) => from + at);
  if (sites?.length)
    return { id, base, text, sites: sites.map((site) => ({ path: site.path, lines: linesOf(site) })) };
  if (!cited?.length) throw new Error(`The task ${id} has neither "sites" nor "cited".`);
  const lines = cited.flatMap((range) => linesOf(range).map((line) => ({ path: range.path, lines: [line] })));
  return { id, base, text, sites: [...new Map(lines.map((site) => [JSON.stringify(site), site])).values()] };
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
