import { isBlank } from '../edit';
import { CUT_OFF, dedented, type Parsed } from './blocks';

const START = /^(\s*)(?:<{4,9}|-{7}) ?SEARCH>?\s*$/;
const DIVIDER = /^\s*={4,9}\s*$/;
const END = /^\s*(?:>{4,9}|\+{7}) ?REPLACE\s*$/;

export function startsSearch(line: string): boolean {
  return START.test(line);
}

/** Reads the block whose first line is at `start`. */
export function readSearchReplace(lines: readonly string[], start: number, path: string): Parsed {
  const indent = START.exec(lines[start] ?? '')?.[1] ?? '';
  let end = start + 1;
  while (end < lines.length && !END.test(lines[end] ?? '') && !startsSearch(lines[end] ?? '')) end++;
  const malformed = (reason: string, next: number): Parsed => ({
    edits: [{ kind: 'malformed', path, reason }],
    end: next,
  });
  if (!END.test(lines[end] ?? ''))
    return malformed(end < lines.length ? 'A search/replace block has no REPLACE line.' : CUT_OFF, end);

  let body = dedented(lines.slice(start + 1, end), indent);
  const dividersIn = (pattern: RegExp): number[] =>
    body.flatMap((line, at) => (pattern.test(line) ? at : []));
  // Some models close with a second divider.
  if (dividersIn(/^={7}$/).length === 2 && body.at(-1) === '=======' && body.length > 3)
    body = body.slice(0, -1);
  const exact = dividersIn(/^={7}\s*$/);
  const [divider, ...others] = exact.length > 0 ? exact : dividersIn(DIVIDER);
  if (divider === undefined) return malformed('A search/replace block has no ======= line.', end + 1);
  if (others.length > 0)
    return malformed(
      'A search/replace block has several ======= lines, and nothing tells which one divides it.',
      end + 1,
    );
  const [before, after] = [body.slice(0, divider), body.slice(divider + 1)];
  return {
    edits: [
      before.every(isBlank)
        ? { kind: 'create', path, lines: after }
        : { kind: 'hunk', path, hunk: { before, after } },
    ],
    end: end + 1,
  };
}
