import type { Checkpoint } from '../model/checkpoint';
import type { Item } from '../text/item';
import { quoted, ToolInputError } from './toolInputError';

/** A line that matches, and where in it the first match starts. Both count from 0. */
export interface Hit {
  readonly file: Item;
  readonly line: number;
  readonly column: number;
}

/** Runs `work`, and stops it with a `ToolInputError` once all the work of one call has taken too long. */
export type TimeLimit = <T>(work: () => T) => T;

/** A regular expression has a largest size. A longer string is found by its start. */
const MAX_PATTERN_LENGTH = 2_000;
/** In characters. Starting the timer for each file would cost more than matching it. */
const BATCH_LENGTH = 2_000_000;
const NAME_CHARACTER = String.raw`[\p{L}\p{N}_$]`;

/** `string` as it stands, in any case. */
export function stringPattern(string: string): RegExp {
  return new RegExp(escaped(string), 'gi');
}

/** `name` in its own case, and not as part of a longer one. */
export function wholeNamePattern(name: string): RegExp {
  // With the name first, the engine can skip ahead to it.
  return new RegExp(`${escaped(name)}(?<!${NAME_CHARACTER}${escaped(name)})(?!${NAME_CHARACTER})`, 'gu');
}

/** A model's regular expression. Like grep's, it minds case, unless it starts with `(?i)`. */
export function regexPattern(query: string): RegExp {
  if (query.length > MAX_PATTERN_LENGTH)
    throw new ToolInputError(`A regular expression may have ${MAX_PATTERN_LENGTH} characters. Shorten it.`);
  // JavaScript would take these for other things, and find nothing.
  const foreign = /\[:[a-z]+:\]|(?<!\\)\\[AZzhQ]/.exec(query)?.[0];
  if (foreign)
    throw new ToolInputError(
      `JavaScript's regular expressions have no ${foreign}. Use \\w, \\d, \\s, ^ or $.`,
    );
  const source = query.replace(/^\(\?i\)/, '');
  try {
    return new RegExp(source, `gm${source === query ? '' : 'i'}${/\\[pPu]\{/.test(source) ? 'u' : ''}`);
  } catch (error) {
    const cause = String(error).split(': ').at(-1);
    throw new ToolInputError(
      `${quoted(query)} is no regular expression in JavaScript's syntax: ${cause}. Mend it, or leave out regex.`,
    );
  }
}

/** In the order of `files`. A match stays within its line, unless the pattern has a line break. */
export async function matchingLines(
  files: readonly Item[],
  pattern: RegExp,
  checkpoint?: Checkpoint,
  timeLimit: TimeLimit = (work) => work(),
): Promise<Hit[]> {
  const hits: Hit[] = [];
  for (let next = 0; next < files.length;) {
    await checkpoint?.();
    const batch: [Item, string][] = [];
    for (let length = 0, file; length < BATCH_LENGTH && (file = files[next]); next++) {
      const { text } = file.document;
      batch.push([file, text]);
      length += text.length;
    }
    timeLimit(() => batch.forEach(([file, text]) => addHits(file, text, pattern, hits)));
  }
  return hits;
}

function addHits(file: Item, text: string, pattern: RegExp, hits: Hit[]): void {
  let line = 0;
  pattern.lastIndex = 0;
  for (let match; (match = pattern.exec(text));) {
    const starts = file.document.lineStarts;
    if (match.index === text.length && (text === '' || text.endsWith('\n'))) return;
    while (line + 2 < starts.length && (starts[line + 1] ?? 0) <= match.index) line++;
    const leavesLine = match[0].includes('\n') && !pattern.source.includes('\\n');
    const column = leavesLine ? file.document.line(line).search(pattern) : match.index - (starts[line] ?? 0);
    if (column >= 0) hits.push({ file, line, column });
    if (line + 2 >= starts.length) return;
    pattern.lastIndex = starts[line + 1] ?? text.length;
  }
}

function escaped(string: string): string {
  return string.slice(0, MAX_PATTERN_LENGTH).replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}
