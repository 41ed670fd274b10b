import type { Model } from '../../../engine/budget/model';
import { approximate, grouped, plural } from '../../../engine/model/numbers';
import type { Report } from '../../../engine/model/report';
import { describeFiles, describeTaskSecrets, DOUBT_EXPLANATIONS } from '../../../engine/model/reportSummary';
import type { Parts } from '../../../node/packer/packer';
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

export function percentOf({ done, total }: Progress): number {
  return Math.floor((100 * done) / total);
}

/** Adds doubts about encodings, and secrets: those first, since a notification may cut off its end. */
export function withReadNotes(message: string, report: Report): string {
  const redacted = findingsOf(report).filter(({ allowed }) => !allowed).length;
  const included = allowedSecretsIn(report);
  const secrets = [
    ...describeTaskSecrets(report),
    ...(included > 0 ? [`${plural(included, 'allowed secret')} included.`] : []),
    ...(redacted > 0 ? [`${plural(redacted, 'secret')} redacted.`] : []),
  ]
    .map((note) => `${note} `)
    .join('');
  const doubts = report.files.flatMap(({ encodingDoubt }) => encodingDoubt ?? []);
  if (doubts.length === 0) return secrets + message;
  const causes = [...new Set(doubts)].map((doubt) => DOUBT_EXPLANATIONS[doubt]).join('; ');
  const unsure = `Unsure of the encoding of ${plural(doubts.length, 'file')} (${causes}).`;
  return `${secrets}${message} ${unsure} ${HOW_TO_SET_ENCODING}`;
}

/** How many went out: those on a line that was cut did not. */
function allowedSecretsIn({ files }: Report): number {
  return files.flatMap(({ secrets = [], kept }) =>
    secrets.filter(
      ({ allowed, line }) => allowed && kept.some(([first, last]) => first <= line && line <= last),
    ),
  ).length;
}

/** A warning, if the model may refuse a pack of this size or budget. */
export function describeOverflow({ tokens, budget }: Report, { name, inputLimit }: Model): string[] {
  const limit = `the ${grouped(inputLimit)} tokens that ${name} accepts`;
  if (tokens > inputLimit) return [`That is more than ${limit}.`];
  return budget > inputLimit ? [`It fits, but the budget is above ${limit}.`] : [];
}

/** What Copy in Parts says of a part. Caps, chosen lines and Map Only still leave text out. */
export function describePart({ parts, report }: Pick<Parts, 'parts' | 'report'>, index: number): string {
  const tokens = approximate(plural(parts[index]?.tokens ?? 0, 'token'), report.exact);
  const partial = report.files.filter(({ status }) => status !== 'whole').map(({ path }) => path);
  const notes = [
    ...(partial.length > 0
      ? [` Not whole, because of a cap, chosen lines or Map Only: ${listed(partial)}.`]
      : []),
    ...(report.skipped.length > 0 ? [` ${grouped(report.skipped.length)} skipped.`] : []),
  ].join('');
  if (parts.length === 1) return `Copied ${notes === '' ? 'it all in ' : ''}one part (${tokens}).${notes}`;
  const which = `Copied part ${grouped(index + 1)} of ${grouped(parts.length)}`;
  if (index === parts.length - 1) return `${which}, the last (${tokens}).${notes}`;
  return `${which} (${tokens}). Paste it, then copy the next.${index === 0 ? notes : ''}`;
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
