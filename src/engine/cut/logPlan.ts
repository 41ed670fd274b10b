import { lineSpan, lineSpansIn, type Span } from '../model/ranges';
import { Document } from '../text/document';
import type { Lines } from '../text/lines';
import type { CutInput } from './excerptBuilder';

const LOG_LINE =
  /^\W{0,3}(\d{4}[-/]\d\d[-/]\d\d|\d\d:\d\d:\d\d|\w{3} +\d+ \d\d:|[IWEF]\d{4} \d\d:|(TRACE|DEBUG|INFO|WARN(ING)?|ERROR)\b)/;
const ERROR = /\b(error|fatal|panic|critical|fail(ed|ure)?|traceback|ERR!?)\b|\w(Error|Exception)\b/i;
const CRASH =
  /\b(exception|panicked|segmentation fault|segfault|core dumped|out of memory|SIG(SEGV|ABRT|BUS|KILL))\b|^([EF]\d{4} \d\d:|Killed\b|not ok\b|make\S*: \*\*\*)/i;
const WARNING = /\bwarn(ing)?\b|^W\d{4} \d\d:/i;
/** What test runners and build tools print. */
const OUTPUT_LINE =
  /^\W{0,8}(PASS(ED)?|FAIL(ED|URE)?|BUILD \w+|(not )?ok|Compiling|Traceback|npm (ERR|error)|Tests?:|test result:|\d+ (passed|failed|passing|failing))(\s|!)|^\S+ (PASSED|FAILED)\b|^\s*[✓✔✗✘×] |^(\S+ )?(fatal )?(error|panic)(\[\w+\]| TS\d+)?: |^make\S*: /;
const CODE_LINE = /[{;]\s*$|^\s*(def|class|import|from \S+ import|function|#!)[ /]/;

const SAMPLE_LINES = 20;
const EDGE_LINES = 5;
const EXAMINED_LENGTH = 300;
/** Of kinds of event, and of repeats. It bounds the memory for a giant log. */
const MAX_EVENTS = 100_000;

/** Mostly stamped lines, or the output of a test or a build at either end of what is not code. */
export function looksLikeLog(lines: Lines): boolean {
  const read = (span: Span): string[] =>
    [...lineSpansIn(span)].map(({ start, end }) =>
      lines.text(start, end).slice(lines.prefixLength(start), EXAMINED_LENGTH),
    );
  const share = (sample: string[], pattern: RegExp): number =>
    sample.filter((line) => pattern.test(line)).length / sample.length;
  const head = read({ start: 0, end: Math.min(lines.count, SAMPLE_LINES) });
  const ends = [
    ...head,
    ...read({ start: Math.max(head.length, lines.count - SAMPLE_LINES), end: lines.count }),
  ];
  return share(head, LOG_LINE) > 1 / 2 || (share(ends, OUTPUT_LINE) > 0 && share(ends, CODE_LINE) < 1 / 8);
}

/** The head and the tail, each kind of error once with its trace, then warnings, repeats, and more of both ends. */
export function logPlan({ document, lines: { count } }: CutInput): Iterable<Span>[] {
  const { errors, traces, warnings, repeats } = document.derived(eventsIn);
  return [fromBothEnds(count, EDGE_LINES), errors, traces, warnings, repeats, fromBothEnds(count, count)];
}

function* fromBothEnds(count: number, maxLines: number): Generator<Span> {
  for (let taken = 1; taken <= Math.min(maxLines, count); taken++) {
    yield { start: count - taken, end: count };
    yield { start: 0, end: taken };
  }
}

function eventsIn(document: Document): Record<'errors' | 'traces' | 'warnings' | 'repeats', Span[]> {
  const events = {
    errors: [] as Span[],
    traces: [] as Span[],
    warnings: [] as Span[],
    repeats: [] as Span[],
  };
  const seen = new Set<string>();
  for (let index = 0; index < document.lineCount; index++) {
    const line = document.line(index).slice(0, EXAMINED_LENGTH);
    const isError = ERROR.test(line) || CRASH.test(line);
    if (!isError && !WARNING.test(line)) continue;
    const { cause, trace } = isError ? traceAt(document, index) : { cause: index, trace: [] };
    const kind = document
      .line(cause)
      .slice(0, EXAMINED_LENGTH)
      .replace(/[\da-f]*\d[\da-f]*/gi, '');
    if (seen.has(kind)) {
      if (isError && events.repeats.length < MAX_EVENTS) events.repeats.push(lineSpan(cause));
      continue;
    }
    if (seen.size === MAX_EVENTS) break;
    seen.add(kind);
    (isError ? events.errors : events.warnings).push(lineSpan(cause));
    events.traces.push(...trace);
  }
  return events;
}

interface Trace {
  /** The line that says what went wrong. */
  readonly cause: number;
  /** Ever more of the trace, from its innermost frame on. */
  readonly trace: readonly Span[];
}

const PYTHON_TRACEBACK = /Traceback \(most recent call last\):\s*$/;
const CONTINUATION = /^(\s+\S|Caused by|goroutine \d|\[signal |stack backtrace:)/;
const SHORT_TRACE_LINES = 6;
const LONG_TRACE_LINES = 15;
const MAX_TRACEBACK_LINES = 2_000;

/** The stack trace, if any, below the error at `start`. */
function traceAt(document: Document, start: number): Trace {
  const at = (index: number): string => document.line(index);
  let end = start + 1;
  if (PYTHON_TRACEBACK.test(at(start))) {
    const lastLine = document.lineCount - (document.text.endsWith('\n') ? 0 : 1);
    // Python prints the innermost frame last, and the exception below it.
    while (end < Math.min(lastLine, start + MAX_TRACEBACK_LINES) && CONTINUATION.test(at(end))) end++;
    const cause = /\S/.test(at(end)) ? end : start;
    const tail = (count: number): Span => ({ start: Math.max(start, end - count), end });
    return { cause, trace: [tail(SHORT_TRACE_LINES), { start, end: start + 1 }, tail(LONG_TRACE_LINES - 1)] };
  }
  // Go leaves a blank line above a goroutine, and indents only the place of each call.
  const continuesAt = (index: number): boolean =>
    CONTINUATION.test(at(index)) || /^(goroutine \d|\t\S+\.(go|s):\d)/.test(at(index + 1));
  while (end <= start + LONG_TRACE_LINES && continuesAt(end)) end++;
  const head = { start, end: Math.min(end, start + SHORT_TRACE_LINES) };
  return { cause: start, trace: end > start + 1 ? [head, { start, end }] : [] };
}
