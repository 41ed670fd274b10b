import { approximate, grouped, plural } from '../../../engine/model/numbers';
import type { Report } from '../../../engine/model/report';
import { describeFiles, DOUBT_EXPLANATIONS } from '../../../engine/model/reportSummary';
import type { Progress } from '../../../node/platform/yieldToEventLoop';
import { findingsOf } from '../secretFindings';

const LONGEST_QUOTED_TASK = 60;
const MOST_NAMED = 5;

export const HOW_TO_SET_ENCODING = 'To choose another, use Reopen with Encoding or set files.encoding.';

/** "5,690 of 5,734 tokens (12 files: 9 whole, 3 cut), fitted for “Fix the login”". */
export function describePack(report: Report, task = ''): string {
  const tokens = `${approximate(grouped(report.tokens), report.exact)} of ${grouped(report.budget)} tokens`;
  const skipped = report.skipped.length > 0 ? `; ${grouped(report.skipped.length)} skipped` : '';
  const purpose = task === '' ? '' : `, fitted for “${shortened(task)}”`;
  return `${tokens} (${describeFiles(report)}${skipped})${purpose}`;
}

/** "Embedding passages 120 of 900". */
export function describeProgress({ activity, done, total }: Progress): string {
  return `${activity} ${grouped(done)} of ${grouped(total)}`;
}

/** Adds doubts about encodings, and redacted secrets: those first, since a notification may cut off its end. */
export function withReadNotes(message: string, report: Report): string {
  const redacted = findingsOf(report).filter(({ allowed }) => !allowed).length;
  const secrets = redacted > 0 ? `${plural(redacted, 'secret')} redacted. ` : '';
  const doubts = report.files.flatMap(({ encodingDoubt }) => encodingDoubt ?? []);
  if (doubts.length === 0) return secrets + message;
  const causes = [...new Set(doubts)].map((doubt) => DOUBT_EXPLANATIONS[doubt]).join('; ');
  const unsure = `Unsure of the encoding of ${plural(doubts.length, 'file')} (${causes}).`;
  return `${secrets}${message} ${unsure} ${HOW_TO_SET_ENCODING}`;
}

/** Notifications turn `[text](command:…)` into a link; a task or a file name must stay text. */
export function withoutLinks(text: string): string {
  return text.replaceAll('](', ']\u200b(');
}

/** Quick picks turn `$(name)` into an icon; a file name must stay text. */
export function withoutIcons(text: string): string {
  return text.replaceAll('$(', '$\u200b(');
}

export function shortened(text: string): string {
  const characters = Array.from(text.replace(/\s+/g, ' '));
  const start = characters.slice(0, LONGEST_QUOTED_TASK).join('');
  return characters.length > LONGEST_QUOTED_TASK ? `${start.trimEnd()}…` : start;
}

/** "a.ts, b.ts and 3 more". */
export function listed(names: readonly string[]): string {
  const more = names.length > MOST_NAMED ? [`${grouped(names.length - MOST_NAMED)} more`] : [];
  return new Intl.ListFormat('en-GB').format([...names.slice(0, MOST_NAMED), ...more]);
}
