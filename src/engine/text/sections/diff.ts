import type { Section } from './section';

const HUNK_HEADER = /^@@+ -\d+(?:,(\d+))? (?:-\S+ )*\+\d+(?:,(\d+))? @@/;
const FILE_HEADER_LINE =
  /^(--- |\+\+\+ |index |={20}|diff |(old|new|deleted|similarity|dissimilarity|rename|copy|Binary) )/;
/** A block for each file, under its header, that holds a nameless definition for each hunk. */
export function diffSections(text: string): Section[] {
  const lines = text.replace(/\n$/, '').split('\n');
  const startsWith = (at: number, start: string): boolean => lines[at]?.startsWith(start) ?? false;
  const startsFile = (at: number): boolean =>
    /^(diff -|Index: |old mode )/.test(lines[at] ?? '') ||
    (startsWith(at, '--- ') && startsWith(at + 1, '+++ '));
  const files: Section[] = [];
  for (let at = 0; at < lines.length;) {
    const start = at;
    if (startsFile(at)) {
      const endsHeader = (): boolean =>
        startsWith(at - 1, '+++ ') || (startsWith(at, 'diff ') && !startsWith(at - 1, '='));
      do at++;
      while (FILE_HEADER_LINE.test(lines[at] ?? '') && !endsHeader());
    }
    const header = at > start ? { start, end: at } : undefined;
    const children: Section[] = [];
    for (let hunk = hunkAt(lines, at); hunk; hunk = hunkAt(lines, at)) {
      children.push(hunk);
      at = hunk.end;
    }
    if (at > start) files.push({ kind: 'block', start, end: at, header, children });
    else at++;
  }
  return files;
}

/** Its counts say where it ends: a removed line can look like a file's header. */
function hunkAt(lines: readonly string[], start: number): Section | undefined {
  const [found, oldCount = '1', newCount = '1'] = HUNK_HEADER.exec(lines[start] ?? '') ?? [];
  if (found === undefined) return undefined;
  const isCombined = found.startsWith('@@@');
  let [oldLeft, newLeft] = isCombined ? [Infinity, Infinity] : [Number(oldCount), Number(newCount)];
  let end = start + 1;
  for (; end < lines.length; end++) {
    // Mail programs and editors strip the space from an empty line of context.
    const mark = lines[end]?.[0] ?? ' ';
    if (mark === '\\') continue;
    if (!' +-'.includes(mark) || (oldLeft <= 0 && newLeft <= 0)) break;
    if (mark !== '+') oldLeft--;
    if (mark !== '-') newLeft--;
  }
  return { kind: 'definition', start, end, header: { start, end: start + 1 }, children: [] };
}

/** A block for each commit of a log whose messages are indented, under its first line and its subject. */
export function commitSections(text: string): Section[] {
  const lines = text.replace(/\n$/, '').split('\n');
  const starts = lines.flatMap((line, index) => (line.startsWith('commit ') ? index : []));
  return starts.map((start, index) => {
    const end = starts[index + 1] ?? lines.length;
    return { kind: 'block', start, end, header: { start, end: Math.min(start + 2, end) }, children: [] };
  });
}
