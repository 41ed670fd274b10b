import type * as vscode from 'vscode';
import type { Meter, TurnEvent } from '../../../engine/chat/environment';
import { approximate, grouped, sum } from '../../../engine/model/numbers';
import type { Report } from '../../../engine/model/report';
import { describeFiles } from '../../../engine/model/reportSummary';
import { withReadNotes } from '../../services/ui/wording';

/** Streams a turn's events into the Chat view. `lastReport` gives the report of the latest pack. */
export function showTurn(
  stream: vscode.ChatResponseStream,
  inputLimit: number,
  lastReport: () => Report | undefined,
): (event: TurnEvent) => void {
  let requestSummary = '';
  let hasText = false;
  let gap = '';
  return (event) => {
    if (event.type === 'status') stream.progress(event.text);
    else if (event.type === 'notice') showNotice(stream, event.text);
    else if (event.type === 'request') {
      requestSummary = describeRequest(event.meter, inputLimit, lastReport());
      gap = hasText ? '\n\n' : '';
    } else if (event.type === 'text') {
      // The request's summary comes first, since an answer may end inside a code block.
      if (!hasText) stream.markdown(`*${escapeMarkdown(requestSummary)}*\n\n`);
      // A plain string is untrusted Markdown: no HTML and no command links.
      stream.markdown(gap + event.text);
      hasText = true;
      gap = '';
    }
  };
}

export function showNotice(stream: vscode.ChatResponseStream, text: string): void {
  stream.markdown(`\n\n> ${escapeMarkdown(text)}\n\n`);
}

/** Not `MarkdownString.appendText`, which makes spaces non-breaking. */
export function escapeMarkdown(text: string): string {
  return text.replace(/[\\`*_[\]<>#|~&$!]/g, '\\$&').replace(/\s+/g, ' ');
}

function describeRequest(meter: Meter, inputLimit: number, report: Report | undefined): string {
  const total = sum([meter.instructions, meter.summary, meter.context, meter.history, meter.tools]);
  const limit = Math.min(inputLimit, meter.window - meter.reply);
  const tokens = `Sent ${approximate(grouped(total), meter.exact)} of ${grouped(limit)} tokens`;
  const summary = meter.summary > 0 ? ' Earlier turns are summarised.' : '';
  if (!report || meter.context === 0) return `${tokens}, with no files.${summary}`;
  return withReadNotes(`${tokens}, with ${describeFiles(report)}.${summary}`, report);
}
