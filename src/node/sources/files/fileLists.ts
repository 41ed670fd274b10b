// Lists of files as `git ls-files`, `git diff --name-only` and `find` print them.
import { isUtf8 } from 'node:buffer';
import type { NamedFile } from '../../../engine/citations/pathIndex';
import { plainLog } from '../../../engine/citations/plainLog';
import type { RequestedFiles } from '../../../engine/citations/requestedFiles';

const QUOTED = /^"(?:[^"\\]|\\[0-3][0-7]{2}|\\[abtnvfr"\\])+"$/;
const WITH_OCTAL_BYTES = /"[^"\\\n]*\\[23][0-7]{2}(?:[^"\\\n]|\\.)*"/g;
const ESCAPES: Readonly<Record<string, string>> = {
  a: '\x07',
  b: '\b',
  t: '\t',
  n: '\n',
  v: '\v',
  f: '\f',
  r: '\r',
};
/** One word that is no heading, or several that have a folder and an extension. */
const PATH_LIKE = /^(?:\S*[^\s:]|[^\s:]*\/[^:]*\.\w+)$/;

/** A list from `-z` or `-print0` with one name a line, quoted as git would. Any other bytes are returned as they are. */
export function withLinesForNuls(bytes: Uint8Array): Uint8Array {
  if (!bytes.includes(0) || !isUtf8(bytes)) return bytes;
  const names = Buffer.from(bytes)
    .toString()
    .replace(/\0\s*$/, '')
    .split('\0');
  // UTF-16 has a NUL after each letter, and a binary has runs of them and other control codes.
  const isList =
    names.every((name) => /^[\P{Cc}\t\n\r]+$/u.test(name)) &&
    names.filter((name) => name.length > 1 && !name.includes('\n')).length >= names.length / 2;
  if (!isList) return bytes;
  return Buffer.from(names.map((name) => `${/["\n\r]/.test(name) ? JSON.stringify(name) : name}\n`).join(''));
}

/** In a plain list, a line that is a file's path means that file, whatever its name says. `read` gets all else. */
export function readFileList(
  text: string,
  files: readonly NamedFile[],
  read: (text: string) => RequestedFiles,
): RequestedFiles {
  const byPath = new Map(files.flatMap((file) => [[file.path.normalize(), file] as const]));
  for (const file of files) byPath.set(file.path, file);
  const fileAt = (path: string): NamedFile | undefined => byPath.get(path) ?? byPath.get(path.normalize());
  const found = new Map<string, RequestedFiles['files'][number]>();
  const others: string[] = [];
  const asProse = (): RequestedFiles =>
    read(plainLog(text).replace(WITH_OCTAL_BYTES, (name) => `"${unquoted(name)}"`));
  for (const line of text.split(/[\r\n]+/).map((each) => plainLog(each).trim())) {
    if (line === '') continue;
    const path = unquoted(line).replace(/^\.[/\\]/, '');
    const file = fileAt(path) ?? fileAt(path.replaceAll('\\', '/'));
    if (file) found.set(file.uri, { uri: file.uri, path: file.path, writtenAs: [path] });
    else if (QUOTED.test(line) || PATH_LIKE.test(line)) others.push(unquoted(line));
    else return asProse();
  }
  if (found.size === 0) return asProse();
  const rest = read(others.join('\n'));
  for (const file of rest.files) if (!found.has(file.uri)) found.set(file.uri, file);
  return { ...rest, kind: 'answer', files: [...found.values()] };
}

/** Git writes an unusual name as a C string, with the bytes of UTF-8 in octal. */
function unquoted(name: string): string {
  if (!QUOTED.test(name)) return name;
  const bytes = Buffer.from(name.slice(1, -1))
    .toString('latin1')
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(parseInt(code, 8)) : (ESCAPES[code] ?? code),
    );
  return Buffer.from(bytes, 'latin1').toString();
}
