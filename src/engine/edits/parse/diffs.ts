// Unified diffs and `*** Begin Patch`, which share the form of a hunk. Line counts are not trusted.
import { type Edit, type Hunk, indentOf, isBlank } from '../edit';
import { CUT_OFF, fenceOf, type Parsed } from './blocks';
import { unquoted } from './labels';

const HUNK_HEADER =
  /^@@(?: ?-(\d+)(?:,(\d+))?(?: \+\d+(?:,(\d+))?)? ?(?:@@)?| ?\S{0,40}(?: \S{0,40})? ?@@)?(.*)$/;
const GIT_HEADER =
  /^(?:index |(?:old|new|new file|deleted file) mode |(?:dis)?similarity index |(?:rename|copy) (?:from|to) |Binary files |GIT binary patch)/;
const PATCH_FILE = /^\*\*\* (Add|Update|Delete) File:(.*\S)/;
/** The patterns for a header are slow on a very long line. */
const MAX_HEADER_LENGTH = 1_000;
const MAX_HEADINGS = 5;

export function startsDiff(lines: readonly string[], at: number): boolean {
  const line = lines[at] ?? '';
  return (
    line.startsWith('diff --git ') || (line.startsWith('--- ') && lines[at + 1]?.startsWith('+++ ') === true)
  );
}

export function startsPatch(line: string): boolean {
  return /^\*\*\* Begin Patch\b/.test(line) || PATCH_FILE.test(line);
}

/** Reads one file of a unified diff. Without a header of its own, it belongs to `fallbackPath`. */
export function readDiff(
  lines: readonly string[],
  start: number,
  isFenced: boolean,
  fallbackPath = '',
): Parsed {
  let at = start;
  const headers: string[] = [];
  if (lines[at]?.startsWith('diff --git '))
    do headers.push(lines[at++] ?? '');
    while (GIT_HEADER.test(lines[at] ?? ''));
  if (lines[at]?.startsWith('--- ') && startsDiff(lines, at))
    headers.push(lines[at++] ?? '', lines[at++] ?? '');
  const header = (prefix: string): string | undefined =>
    headers.find((line) => line.startsWith(prefix))?.slice(prefix.length, MAX_HEADER_LENGTH);
  const named = /^("?a\/.+?"?) ("?b\/.+)$|^(\S+) (\S+)$/.exec(header('diff --git ') ?? '');
  const nameOf = (text: string | undefined): string | undefined =>
    text &&
    unquoted(
      text.replace(/\t.*| +\d{4}-\d\d-\d\d .*| \((?:original|old|new|modified|updated)\)$/, '').trim(),
    );
  const oldName = nameOf(header('--- ') ?? named?.[1] ?? named?.[3]) ?? fallbackPath;
  const newName = nameOf(header('+++ ') ?? named?.[2] ?? named?.[4]) ?? fallbackPath;
  const isNothing = (name: string): boolean => /^(?:[ab])?\/?dev\/null$|^nul$/i.test(name);
  const hasPrefixes =
    (isNothing(oldName) || oldName.startsWith('a/')) && (isNothing(newName) || newName.startsWith('b/'));
  const [from = '', to = ''] = [oldName, newName].map((name) => (hasPrefixes ? name.slice(2) : name));

  const end = isFenced ? fencedEnd(lines, at) : unfencedEnd(lines, at);
  const hunks = hunksOf(lines.slice(at, end));
  const done = (edits: Edit | Edit[]): Parsed => ({ edits: [edits].flat(), end: Math.max(end, start + 1) });
  if (header('Binary files ') ?? header('GIT binary patch') ?? header('copy from '))
    return done({
      kind: 'malformed',
      path: to,
      reason: 'A diff that copies a file, or changes a binary one, is not supported.',
    });
  if (isNothing(newName) || header('deleted file mode '))
    return done({ kind: 'delete', path: from, lines: hunks.flatMap(({ before }) => before) });
  const startsEmpty =
    lines[at]?.startsWith('@@ -0,0 ') && hunks.length === 1 && hunks[0]?.before.length === 0;
  if (isNothing(oldName) || header('new file mode ') || startsEmpty)
    return done({ kind: 'create', path: to, lines: hunks.flatMap(({ after }) => after) });

  const [oldPath, newPath] = [nameOf(header('rename from ')) ?? from, nameOf(header('rename to ')) ?? to];
  // `--- a.c.orig` and `--- old/a.c` name a copy, not a file to rename.
  const hasBackupSuffix = oldPath.startsWith(newPath) && /^[.~]/.test(oldPath.slice(newPath.length));
  const isCopy =
    !header('rename to ') && (hasBackupSuffix || /^(?:old|orig(?:inal)?|before)\b/.test(oldPath));
  const path = isCopy ? newPath : oldPath;
  const moves: Edit[] = path === newPath ? [] : [{ kind: 'move', path, to: newPath }];
  if (hunks.length + moves.length === 0) {
    const reason = header('new mode ')
      ? "It changes only the file's mode, which is never changed."
      : 'The diff has no changed lines.';
    return done({ kind: 'malformed', path, reason });
  }
  return done(hunks.map((hunk): Edit => ({ kind: 'hunk', path, hunk })).concat(moves));
}

/** Reads from `*** Begin Patch` to `*** End Patch`. In a list item, a patch is indented as a whole. */
export function readPatch(lines: readonly string[], start: number): Parsed {
  const indent = indentOf(lines[start] ?? '');
  const lineAt = (index: number): string => {
    const line = lines[index] ?? '';
    return line.startsWith(indent) ? line.slice(indent.length) : line;
  };
  const isBoundary = (line: string): boolean =>
    /^\*\*\* (?:End|Begin) Patch\b/.test(line) ||
    PATCH_FILE.test(line) ||
    (line.startsWith('`') && fenceOf(line) !== undefined);
  const edits: Edit[] = [];
  let at = PATCH_FILE.test(lineAt(start)) ? start : start + 1;
  while (at < lines.length && isBlank(lineAt(at))) at++;
  for (let match; (match = PATCH_FILE.exec(lineAt(at)));) {
    const [, action = '', name = ''] = match;
    const path = name.trim();
    const body: string[] = [];
    for (at++; at < lines.length && !isBoundary(lineAt(at)); at++) body.push(lineAt(at));
    if (at === lines.length) edits.push({ kind: 'malformed', path, reason: CUT_OFF });
    else for (const edit of patchEdits(action, path, body)) edits.push(edit);
  }
  return { edits, end: lineAt(at).startsWith('*** End Patch') ? at + 1 : Math.max(at, start + 1) };
}

function patchEdits(action: string, path: string, body: readonly string[]): Edit[] {
  if (action === 'Delete') return [{ kind: 'delete', path }];
  if (action === 'Add') {
    const text = body
      .slice(0, body.findLastIndex((line) => line !== '') + 1)
      .filter((line, index) => index > 0 || !line.startsWith('@@'));
    const hasSigns = text.every((line) => line === '' || line.startsWith('+'));
    return [{ kind: 'create', path, lines: text.map((line) => (hasSigns ? line.slice(1) : line)) }];
  }
  const to = /^\*\*\* Move to:(.*\S)/.exec(body[0] ?? '')?.[1]?.trim();
  const edits = hunksOf(body.slice(to === undefined ? 0 : 1)).map((hunk): Edit => ({
    kind: 'hunk',
    path,
    hunk,
  }));
  if (to !== undefined) edits.push({ kind: 'move', path, to });
  return edits.length > 0 ? edits : [{ kind: 'malformed', path, reason: 'The patch has no changed lines.' }];
}

function startsFile(lines: readonly string[], at: number): boolean {
  // A removed "-- a" above an added "++ b" has no hunk header after it.
  return (
    startsDiff(lines, at) &&
    (!lines[at]?.startsWith('---') ||
      lines[at + 2]?.startsWith('@@') === true ||
      /[./]/.test(lines[at + 1] ?? ''))
  );
}

function fencedEnd(lines: readonly string[], start: number): number {
  let end = start;
  while (end < lines.length && !startsFile(lines, end)) end++;
  const signature = lines
    .slice(start, end)
    .findLastIndex((line, at, all) => line === '-- ' && /^\d/.test(all[at + 1] ?? ''));
  return signature < 0 ? end : start + signature;
}

/** With no fence, the diff ends where prose begins. */
function unfencedEnd(lines: readonly string[], start: number): number {
  let end = start;
  for (; end < lines.length && !startsFile(lines, end); end++) {
    const line = lines[end] ?? '';
    const isSignature = line === '-- ' && /^\d/.test(lines[end + 1] ?? '');
    // A context line that lost its space still has more of the diff right below it.
    const isContext = lines[end - 1] !== '' && /^[+-]\S|^[+-] {2}|^[+-]\t/.test(lines[end + 1] ?? '');
    if (isSignature || !(/^(?:[ +\\-]|@@|$)/.test(line) || isContext)) break;
  }
  const paragraph =
    lines.slice(start, end).findLastIndex((line, at, all) => line === '' && all[at + 1]?.startsWith('- ')) +
    start;
  const isList =
    paragraph >= start && lines.slice(paragraph, end).every((line) => line === '' || /^- \S/.test(line));
  const hunks = lines.slice(start, paragraph);
  // With no counts to go by, a hunk that ends in context is taken to be complete.
  const hasCounts = /^@@ -\d/.test(hunks.findLast((line) => line.startsWith('@@')) ?? '');
  const isComplete = hasCounts ? hasItsCounts(hunks) : hunks.at(-1)?.startsWith(' ');
  return isList && isComplete ? paragraph : end;
}

function hasItsCounts(body: readonly string[]): boolean {
  const at = body.findLastIndex((line) => line.startsWith('@@'));
  const [, , oldCount = '1', newCount = '1'] = HUNK_HEADER.exec(body[at] ?? '') ?? [];
  const count = (sign: string): string =>
    String(body.slice(at + 1).filter((line) => !line.startsWith(sign) && !line.startsWith('\\')).length);
  return count('+') === oldCount && count('-') === newCount;
}

function hunksOf(body: readonly string[]): Hunk[] {
  const groups: { headers: string[]; lines: string[] }[] = [];
  for (const line of body) {
    const last = groups.at(-1);
    if (line.startsWith('@@') && last?.lines.length === 0) last.headers.push(line);
    else if (line.startsWith('@@')) groups.push({ headers: [line], lines: [] });
    else if (last) last.lines.push(line);
    else groups.push({ headers: [], lines: [line] });
  }
  return groups.flatMap(({ headers, lines }) => {
    const marked = lines.filter((line) => !line.startsWith('\\ ') && !line.startsWith('*** End of File'));
    const own = marked.slice(0, marked.findLastIndex((line) => line !== '') + 1);
    if (!own.some((line) => /^[+-]/.test(line))) return [];
    const side = (other: string): string[] =>
      own
        .filter((line) => !line.startsWith(other))
        .map((line) => (/^[ +-]/.test(line) ? line.slice(1) : line));
    const parsed = headers
      .slice(-MAX_HEADINGS)
      .map((line) => HUNK_HEADER.exec(line.slice(0, MAX_HEADER_LENGTH)) ?? []);
    const first = parsed.at(-1)?.[1];
    return {
      before: side('+'),
      after: side('-'),
      index: first === undefined ? undefined : Math.max(0, Number(first) - 1),
      headings: parsed.map(([, , , , heading = '']) => heading.replace(/@@$/, '').trim()).filter(Boolean),
      isOrdered: true,
      atEnd: marked.length < lines.length,
    };
  });
}
