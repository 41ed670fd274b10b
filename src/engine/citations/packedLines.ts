import type { LineRange } from '../model/ranges';

const XML_OPENING = /^<(file(?:-\d+)?) path="(.*)">$/;
const MARKDOWN_HEADING = /^## `+ ?([^`].*?) ?`+$/;
const MARKER = /^\[+lines? (\d+)(?:-(\d+))? omitted\]+$/;

export interface PackedFile {
  readonly path: string;
  /** Absent for a file that is whole. */
  readonly lines?: readonly LineRange[];
}

/** The files that one of our packs holds, with the lines that its markers leave. */
export function packedLines(pack: string): PackedFile[] {
  const lines = pack.split('\n');
  const files: PackedFile[] = [];
  for (let at = 0; at < lines.length; at++) {
    const [, tag, attribute] = XML_OPENING.exec(lines[at] ?? '') ?? [];
    const fence = tag ? undefined : /^`{3,}/.exec(lines[at + 2] ?? '')?.[0];
    const heading = fence && MARKDOWN_HEADING.exec(lines[at]?.slice(0, 500) ?? '')?.[1];
    const path =
      attribute?.replace(/&#(\d{1,4});/g, (_, code) => String.fromCharCode(Number(code))) ?? heading;
    if (!path) continue;
    const start = at + (fence ? 3 : 1);
    const close = lines.indexOf(fence ?? `</${tag}>`, start);
    at = close < 0 ? lines.length : close;
    files.push({ path, lines: keptLines(lines.slice(start, at)) });
  }
  return files;
}

function keptLines(body: readonly string[]): LineRange[] | undefined {
  const kept: LineRange[] = [];
  let first = 1;
  let count = 0;
  for (const line of body) {
    const [, from, to = from] = MARKER.exec(line) ?? [];
    // A marker that does not follow on from the lines above it is the file's own text.
    if (from === undefined || Number(from) < first || Number(from) > first + count) {
      count++;
      continue;
    }
    if (Number(from) > first) kept.push([first, Number(from) - 1]);
    [first, count] = [Number(to) + 1, 0];
  }
  if (first === 1) return undefined;
  return count > 0 ? [...kept, [first, first + count - 1]] : kept;
}
