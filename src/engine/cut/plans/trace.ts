import type { Span } from '../../text/sections/section';

interface Trace {
  /** The line that says what went wrong. */
  readonly cause: number;
  /** Ever more of the trace, from its innermost frame on. */
  readonly trace: readonly Span[];
}

const PYTHON = /Traceback \(most recent call last\):\s*$/;
const CONTINUATION = /^(\s+\S|Caused by|goroutine \d|\[signal |stack backtrace:)/;
const FEWEST_LINES = 6;
const MOST_LINES = 15;
const LONGEST_TRACEBACK = 2_000;

/** The stack trace, if any, below the error at `start`. */
export function traceAt(lines: readonly string[], start: number): Trace {
  const at = (index: number): string => lines[index] ?? '';
  let end = start + 1;
  if (PYTHON.test(at(start))) {
    // Python prints the innermost frame last, and the exception below it.
    while (end < Math.min(lines.length - 1, start + LONGEST_TRACEBACK) && CONTINUATION.test(at(end))) end++;
    const cause = /\S/.test(at(end)) ? end : start;
    const tail = (count: number): Span => ({ start: Math.max(start, end - count), end });
    return { cause, trace: [tail(FEWEST_LINES), { start, end: start + 1 }, tail(MOST_LINES - 1)] };
  }
  // Go leaves a blank line above a goroutine, and indents only the place of each call.
  const goesOn = (index: number): boolean =>
    CONTINUATION.test(at(index)) || /^(goroutine \d|\t\S+\.(go|s):\d)/.test(at(index + 1));
  while (end <= start + MOST_LINES && goesOn(end)) end++;
  const head = { start, end: Math.min(end, start + FEWEST_LINES) };
  return { cause: start, trace: end > start + 1 ? [head, { start, end }] : [] };
}
