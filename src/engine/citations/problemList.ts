import { safeName } from '../render/layout';

/** A diagnostic of the editor. Its line and column are 1-based. */
export interface FileProblem {
  readonly path: string;
  readonly line: number;
  readonly column: number;
  readonly severity: 'error' | 'warning';
  readonly message: string;
}

/** Most language services check a file only while it is open, so an empty list proves little. */
const NONE_LISTED =
  'The editor lists none now, but it may check only open files: the others can still have errors.\n';

/** Formats diagnostics one to a line, errors first. */
export function problemList(problems: readonly FileProblem[]): string {
  const compare = (a: string, b: string): number => (a < b ? -1 : Number(a > b));
  return problems
    .toSorted(
      (a, b) =>
        compare(a.severity, b.severity) || compare(a.path, b.path) || a.line - b.line || a.column - b.column,
    )
    .map(({ path, line, column, severity, message }) => {
      return `${safeName(path)}:${line}:${column} ${severity} ${message.trim().replace(/\s+/g, ' ')}\n`;
    })
    .join('');
}

/**
 * Keeps the lines of a `problemList` that are about `files`. This is a later step because the files are known only
 * once folders and saved sets have been expanded.
 */
export function problemsOf(list: string, files: readonly { readonly path: string }[]): string {
  const paths = new Set(files.map(({ path }) => safeName(path)));
  const lines = list.split('\n').filter((line) => paths.has(/^(.+?):\d+:\d+ /.exec(line)?.[1] ?? ''));
  return lines.length > 0 ? `${lines.join('\n')}\n` : NONE_LISTED;
}
