import { type Change, changed, type ChangedFile, linesOf } from './commits';
import { type Pick, underPath } from './writing';

/** Each change between `context` unchanged lines, and a comment for all the others. */
export function withGaps(file: ChangedFile, pick: Pick, context: number): string {
  const path = file.to!;
  const lines = linesOf(file.before);
  const words = pick(
    '... existing code ...',
    '... existing code ...',
    '...',
    '... rest of the file unchanged ...',
  );
  const comment = /\.(?:md|html)$/.test(path)
    ? `<!-- ${words} -->`
    : `${/\.(?:[cm]?[jt]sx?|json|go|rs)$/.test(path) ? '//' : '#'} ${words}`;
  const padding = pick([], ['']);

  const groups: Change[][] = [];
  for (const change of file.changes) {
    const last = groups.at(-1);
    if (last && change.start - last.at(-1)!.end <= 2 * context) last.push(change);
    else groups.push([change]);
  }
  const text: string[] = [];
  let end = 0;
  for (const group of groups) {
    const start = Math.max(0, group[0].start - context);
    end = Math.min(lines.length, group.at(-1)!.end + context);
    const stretch = changed(lines, group, start, end);
    const indent = /^\s*/.exec(stretch.find(Boolean) ?? '')![0];
    if (start > 0) text.push(...(text.length > 0 ? padding : []), indent + comment, ...padding);
    text.push(...stretch);
  }
  if (end < lines.length) text.push(...padding, comment);
  return underPath(path, text, pick);
}
