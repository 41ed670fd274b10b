// Files as a real pack showed them, returned with the commit's changes.
import type { Project, Texts } from '../../engine/edits/project';
import { changed, type ChangedFile, type Commit, linesOf } from './commits';
import { type Pick, underPath } from './writing';

const MARKER = /^\[+lines? (\d+)(?:-(\d+))? omitted\]+$/;

/**
 * A model can change only the lines that it saw, so the other changes are left out of the answer and of the expected
 * files. Undefined if that leaves no change in a cut file.
 */
export async function fromCutPack(commit: Commit, project: Project, pick: Pick, lineNumbers: boolean) {
  const files = commit.files.filter(({ from, to }) => from === to);
  const cited = files.flatMap(({ from, changes }) => changes.map(({ start }) => `${from}:${start + 1}`));
  const task = [commit.subject, ...cited].join('\n');
  const { report } = await project.send({ task, lineNumbers });
  project.forget();
  const packed = await project.send({
    task,
    lineNumbers,
    budget: Math.ceil(report.tokens * pick(0.3, 0.5, 0.7)),
  });

  const [isTagged, renumbers] = [pick(true, false), pick(true, false)];
  const parts: string[] = [];
  const expected: Texts = { ...project.files };
  let hasCut = false;
  for (const file of files) {
    const path = file.from!;
    const { kept = [], status } = packed.report.files.find((each) => each.path === path) ?? {};
    const changes = file.changes.filter(({ start, end }) =>
      kept.some(([first, last]) => first - 1 <= start && end <= last),
    );
    if (changes.length === 0) continue;
    hasCut ||= status === 'cut';
    const lines = edited(bodyOf(packed.text, path), { ...file, changes });
    const text = lineNumbers && renumbers ? renumbered(lines) : lines.map(({ text }) => text);
    parts.push(isTagged ? tagged(path, text) : underPath(path, text, pick));
    expected[path] = likeOriginal(changed(linesOf(file.before), changes), file.before);
  }
  return hasCut ? { parts, expected } : undefined;
}

export function wholeFile({ to, after }: ChangedFile, pick: Pick): string {
  return pick(true, false) ? tagged(to!, linesOf(after)) : underPath(to!, linesOf(after), pick);
}

function tagged(path: string, lines: string[]): string {
  return [`<file path="${path}">`, ...lines, '</file>'].join('\n');
}

function bodyOf(pack: string, path: string): string[] {
  const lines = linesOf(pack);
  const start = lines.findIndex((line) => /^<file/.test(line) && line.endsWith(` path="${path}">`));
  return lines.slice(start + 1, lines.indexOf(`</${lines[start].slice(1).split(' ')[0]}>`, start));
}

function edited(body: string[], { changes }: ChangedFile) {
  const rows: { text: string; isNew: boolean }[] = [];
  let index = 0;
  const insert = () => {
    for (const text of changes.find(({ start }) => start === index)?.lines ?? [])
      rows.push({ text, isNew: true });
  };
  for (const text of body) {
    insert();
    if (!changes.some(({ start, end }) => start <= index && index < end)) rows.push({ text, isNew: false });
    const [, first, last = first] = MARKER.exec(text) ?? [];
    index = first ? Number(last) : index + 1;
  }
  insert();
  return rows;
}

/** As a model that counts on through its new lines writes them. */
function renumbered(rows: ReturnType<typeof edited>): string[] {
  let number = 0;
  return rows.map(({ text, isNew }) => {
    const [, first, last = first] = MARKER.exec(text) ?? [];
    if (first) number = Number(last);
    return first ? text : `${++number}|${isNew ? text : text.replace(/^\d+\|/, '')}`;
  });
}

function likeOriginal(lines: string[], original: string): string {
  const lineEnd = original.includes('\r\n') ? '\r\n' : '\n';
  return lines.join(lineEnd) + (original.endsWith('\n') ? lineEnd : '');
}
