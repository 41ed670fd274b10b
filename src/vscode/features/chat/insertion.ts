import { indentOf, isBlank } from '../../../engine/edits/edit';

/** The text around a selection: on its first line, within it, and on its last line. */
export interface Surroundings {
  readonly before: string;
  readonly selected: string;
  readonly after: string;
}

/** What replaces the selection, so that `code` stands at its indentation and no two lines are joined. */
export function insertion(code: string, { before, selected, after }: Surroundings): string {
  const lines = code
    .replace(/^(?:[ \t]*\r?\n)+/, '')
    .trimEnd()
    .split(/\r?\n/);
  const common = lines.reduce(
    (least, line) => (isBlank(line) ? least : Math.min(least, indentOf(line).length)),
    Infinity,
  );
  const startsLine = isBlank(before);
  const firstSelected = (before + selected).split(/\r?\n/).find((line) => !isBlank(line));
  const indent = indentOf(firstSelected ?? (isBlank(after) ? before : before + after));
  const text = lines.map((line) => (isBlank(line) ? '' : indent + line.slice(common))).join('\n');
  const body = text.slice(startsLine ? Math.min(before.length, indent.length) : indent.length);
  const lineBreak = /\r?\n[ \t]*$/.exec(selected.slice(-1_000))?.[0];
  // Code that is put in front of a line pushes that line down, with its indentation.
  const pushesLine = selected === '' && startsLine && !isBlank(after);
  return body + (lineBreak ?? (pushesLine ? `\n${before}` : ''));
}
