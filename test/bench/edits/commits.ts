// Real commits, as git itself diffs them. Nothing here uses the product's diff.
import { git } from '../recall/git';

export interface Commit {
  id: string;
  subject: string;
  files: ChangedFile[];
}

export interface ChangedFile {
  /** Undefined for a new file. */
  from?: string;
  /** Undefined for a deleted file. */
  to?: string;
  before: string;
  after: string;
  /** With git's headers and three lines of context. */
  diff: string;
  changes: Change[];
}

/** The old lines from `start` up to `end`, counted from 0, become `lines`. */
export interface Change {
  start: number;
  end: number;
  lines: string[];
}

const MAX_FILES = 5;
const MAX_CHANGED_LINES = 200;
const MAX_FILE_LENGTH = 200_000;
const DIFF = ['diff', '--no-color', '--no-ext-diff', '--no-renames', '--src-prefix=a/', '--dst-prefix=b/'];

/** The newest commits of a size that one answer could have. Bots' commits, which all look alike, are left out. */
export function* commitsOf(repository: string, count: number, skip: number): Generator<Commit> {
  const log = String(git(repository, ['log', '--no-merges', '--min-parents=1', '--format=%h\t%an\t%s']));
  let found = 0;
  for (const line of linesOf(log).slice(skip)) {
    const [id, author, subject] = line.split('\t');
    const files = author.includes('[bot]') ? undefined : filesOf(repository, id);
    if (!files) continue;
    yield { id, subject, files };
    if (++found === count) return;
  }
}

export function linesOf(text: string): string[] {
  return text === '' ? [] : text.replace(/\r?\n$/, '').split(/\r?\n/);
}

/** The lines from `start` up to `end` after the changes, which all lie among them. */
export function changed(lines: string[], changes: Change[], start = 0, end = lines.length): string[] {
  const result = lines.slice(start, end);
  for (const change of changes.toReversed())
    result.splice(change.start - start, change.end - change.start, ...change.lines);
  return result;
}

function filesOf(repository: string, id: string): ChangedFile[] | undefined {
  const run = (...args: string[]) => String(git(repository, args));
  const entries = linesOf(run('diff-tree', '-r', '-M', '--raw', `${id}^`, id));
  if (entries.length === 0 || entries.length > MAX_FILES) return undefined;
  const files: ChangedFile[] = [];
  for (const entry of entries) {
    const [details, oldPath, newPath = oldPath] = entry.split('\t');
    const [oldMode, newMode, oldBlob, newBlob, status] = details.slice(1).split(' ');
    const modes = new Set([oldMode, newMode].filter((mode) => mode !== '000000'));
    if (modes.size > 1 || ![...modes][0].startsWith('100')) return undefined;
    const [from, to] = [status === 'A' ? undefined : oldPath, status === 'D' ? undefined : newPath];
    const diff = (context: string) => run(...DIFF, '-M', context, `${id}^`, id, '--', oldPath, newPath);
    const textOf = (path: string | undefined, blob: string) => (path ? run('cat-file', 'blob', blob) : '');
    try {
      const file = { from, to, before: textOf(from, oldBlob), after: textOf(to, newBlob) };
      if (!canBeAnswered(file)) return undefined;
      files.push({ ...file, diff: diff('-U3').replaceAll('\r', ''), changes: changesIn(diff('-U0')) });
    } catch {
      // A partial clone lacks its largest files.
      return undefined;
    }
  }
  const sizes = files.flatMap(({ changes }) =>
    changes.map(({ start, end, lines }) => end - start + lines.length),
  );
  return sizes.reduce((a, b) => a + b, 0) <= MAX_CHANGED_LINES ? files : undefined;
}

/** Text, whose line ends and final newline stay as they are, since applying an answer never changes those. */
function canBeAnswered({ from, to, before, after }: Omit<ChangedFile, 'diff' | 'changes'>): boolean {
  const texts = [...(from ? [before] : ['\n']), ...(to ? [after] : [])];
  const styles = texts.map((text) =>
    [text.endsWith('\n'), text.includes('\r'), /(?<!\r)\n/.test(text)].join(),
  );
  const isText = (text: string) =>
    text !== '' && text.length <= MAX_FILE_LENGTH && !/[\0\uFFFD\uFEFF]/.test(text);
  return texts.every(isText) && new Set(styles).size === 1;
}

function changesIn(diff: string): Change[] {
  const changes: Change[] = [];
  for (const line of linesOf(diff)) {
    const [, first, count = '1'] = /^@@ -(\d+)(?:,(\d+))? /.exec(line) ?? [];
    const start = Number(first) - (count === '0' ? 0 : 1);
    if (first !== undefined) changes.push({ start, end: start + Number(count), lines: [] });
    else if (line.startsWith('+')) changes.at(-1)?.lines.push(line.slice(1));
  }
  return changes;
}
