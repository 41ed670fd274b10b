import type { Source } from '../../input/item';
import { memoize } from '../../memoize';
import type { Span } from '../../sections/section';
import type { Cuttable } from '../keeper';
import type { Lines } from '../lines';
import { lineAt, linesIn } from './plan';

const LOG_LINE =
  /^\W{0,3}(\d{4}[-/]\d\d[-/]\d\d|\d\d:\d\d:\d\d|\w{3} +\d+ \d\d:|(TRACE|DEBUG|INFO|WARN(ING)?|ERROR)\b)/;
const ERROR = /\b(error|fatal|panic|critical|fail(ed|ure)?|traceback|ERR!?)\b|\w(Error|Exception)\b/i;
const WARNING = /\bwarn(ing)?\b/i;
/** As in a stack trace. */
const CONTINUATION = /^(\s|Caused by)/;

const SAMPLE_LINES = 20;
const EDGE_LINES = 5;
const MOST_TRACE_LINES = 15;
const EXAMINED_LENGTH = 300;

export function looksLikeLog(lines: Lines): boolean {
  const sample = [...linesIn({ start: 0, end: Math.min(lines.count, SAMPLE_LINES) })];
  const stamped = sample.filter(({ start, end }) =>
    LOG_LINE.test(lines.text(start, end).slice(lines.margin(start))),
  );
  return stamped.length * 2 > sample.length;
}

/** The head and the tail, each kind of error once with its trace, then warnings, repeats, and more of both ends. */
export function logPlan({ source, lines: { count } }: Cuttable): Iterable<Span>[] {
  const { errors, traces, warnings, repeats } = eventsIn(source);
  return [fromBothEnds(count, EDGE_LINES), errors, traces, warnings, repeats, fromBothEnds(count, count)];
}

function* fromBothEnds(count: number, most: number): Generator<Span> {
  for (let taken = 1; taken <= Math.min(most, count); taken++) {
    yield { start: count - taken, end: count };
    yield { start: 0, end: taken };
  }
}

const eventsIn = memoize(({ text }: Source): Record<'errors' | 'traces' | 'warnings' | 'repeats', Span[]> => {
  const events = {
    errors: [] as Span[],
    traces: [] as Span[],
    warnings: [] as Span[],
    repeats: [] as Span[],
  };
  const lines = text.split('\n');
  const seen = new Set<string>();
  lines.forEach((whole, index) => {
    const line = whole.slice(0, EXAMINED_LENGTH);
    const isError = ERROR.test(line);
    if (!isError && !WARNING.test(line)) return;
    const kind = line.replace(/[\da-f]*\d[\da-f]*/gi, '');
    if (seen.has(kind)) {
      if (isError) events.repeats.push(lineAt(index));
      return;
    }
    seen.add(kind);
    (isError ? events.errors : events.warnings).push(lineAt(index));
    let end = index + 1;
    while (isError && end <= index + MOST_TRACE_LINES && CONTINUATION.test(lines[end] ?? '')) end++;
    if (end > index + 1) events.traces.push({ start: index, end });
  });
  return events;
});
