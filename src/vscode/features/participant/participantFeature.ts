import * as vscode from 'vscode';
import { clarificationFor } from '../../../engine/chat/clarification';
import { withUserMessage } from '../../../engine/chat/conversation';
import type { ChatEnvironment, Meter, TurnEvent } from '../../../engine/chat/environment';
import { FileMemory } from '../../../engine/chat/fileMemory';
import { takeTurn } from '../../../engine/chat/turn';
import { mayHaveEdits } from '../../../engine/edits/mayHaveEdits';
import { approximate, grouped, plural, sum } from '../../../engine/model/numbers';
import type { Report } from '../../../engine/model/report';
import { describeFiles } from '../../../engine/model/reportSummary';
import { add, type Selection } from '../../../engine/selection/selection';
import type { Packer } from '../../../node/packer/packer';
import { errorMessage } from '../../../node/platform/fileSystem';
import type { Feature } from '../../feature';
import { chatEnvironment } from '../../services/chatEnvironment';
import { secretWarning } from '../../services/secretWarning';
import type { Services } from '../../services/services';
import { withAbortSignal } from '../../services/ui/notifications';
import { withReadNotes } from '../../services/ui/wording';
import {
  parseRecord,
  type PastTurn,
  recordOf,
  restoreHistory,
  type TurnRecord,
  withClarification,
} from './history';
import { readReferences } from './references';

/** The `@fit` participant in the editor's Chat. Some forks of VS Code have no such API. */
export function participantFeature(services: Services): Feature {
  const { packer, requests, store, models } = services;
  const fileMemory = new FileMemory();

  async function answer(
    request: vscode.ChatRequest,
    { history }: vscode.ChatContext,
    stream: vscode.ChatResponseStream,
    signal: AbortSignal,
  ): Promise<vscode.ChatResult> {
    const past = restoreHistory(pastTurns(history));
    const prompt = request.prompt.trim();
    stream.progress('Fitting the context');
    const references = await readReferences(request.references, services);
    if (references.unusable > 0) {
      showNotice(
        stream,
        `${plural(references.unusable, 'attachment')} left out: @fit takes files, folders and selected lines.`,
      );
    }
    const uris = [...new Set([...past.uris, ...references.attached])];
    const quotes = [...new Set([...(past.pending?.quotes ?? []), ...references.quotes])];
    const selection = (): Selection => add(store.state.selection, [...uris, ...references.implied]);

    if (prompt === '') {
      stream.markdown('Ask a question about the files that you selected in Context Fit or attached here.');
      return { metadata: { version: 1, uris, pending: past.pending } satisfies TurnRecord };
    }
    const selectedPaths = async (): Promise<string[]> => {
      const request = requests.build({ selection: selection(), mapOnly: true });
      return (await packer.overview(request, { signal })).report.files.map(({ path }) => path);
    };
    const asked = past.pending ? withClarification(past.pending, prompt) : prompt;
    const isSentAnyway = asked === past.pending?.message.trim();
    const clarification =
      (isSentAnyway ? undefined : await secretWarning(services, asked)) ??
      (past.pending ? undefined : clarificationFor(prompt, await selectedPaths()));
    if (clarification) {
      stream.markdown(escapeMarkdown(clarification.question));
      const pending = { message: asked, quotes, choices: clarification.choices };
      return { metadata: { version: 1, uris, pending } satisfies TurnRecord };
    }

    let report: Report | undefined;
    const pack: Packer['pack'] = async (...args) => {
      const packed = await packer.pack(...args);
      report = packed.report;
      return packed;
    };
    const chatModel = models.forEditorModel(request.model);
    const environment = await chatEnvironment(
      { ...services, packer: { ...packer, pack } },
      chatModel,
      selection,
      fileMemory,
    );
    const message = [asked, ...quotes].join('\n\n');
    const { conversation, error } = await takeTurn(
      withUserMessage(past.conversation, message),
      withAttachmentsInQuery(references.attached, environment),
      { signal, onEvent: showTurn(stream, chatModel.model.inputLimit, () => report) },
    );
    const reply = conversation.messages.at(-1);
    if (reply?.role === 'assistant' && mayHaveEdits(reply.text))
      stream.button({ title: 'Apply', command: 'contextFit.applyEdits', arguments: [reply.text] });
    return {
      metadata: recordOf(past.conversation, conversation, uris),
      errorDetails: error && { message: escapeMarkdown(error.message) },
    };
  }

  const { chat } = vscode as { chat?: Partial<typeof vscode.chat> };
  const participant = chat?.createChatParticipant?.('contextFit.fit', (request, context, stream, token) =>
    withAbortSignal(token, (signal) =>
      answer(request, context, stream, signal).catch((error: unknown) =>
        signal.aborted ? {} : { errorDetails: { message: escapeMarkdown(errorMessage(error)) } },
      ),
    ),
  );
  if (!participant) return {};
  participant.iconPath = new vscode.ThemeIcon('screen-normal');
  participant.followupProvider = { provideFollowups: followUps };
  return { subscriptions: [participant] };
}

/** Adds the attachments' paths to the ranking query: a question is about them even if it does not name them. */
function withAttachmentsInQuery(uris: readonly string[], environment: ChatEnvironment): ChatEnvironment {
  const paths = uris.map((uri) => vscode.workspace.asRelativePath(vscode.Uri.parse(uri), false));
  return {
    ...environment,
    context: (request, signal) =>
      environment.context({ ...request, query: [request.query, ...paths].join('\n') }, signal),
  };
}

function followUps({ metadata }: vscode.ChatResult): vscode.ChatFollowup[] {
  const { pending } = parseRecord(metadata) ?? {};
  if (!pending) return [];
  const choices = [...pending.choices, { label: 'Send anyway', message: pending.message }];
  return choices.map(({ label, message }) => ({ label, prompt: message }));
}

function pastTurns(history: vscode.ChatContext['history']): PastTurn[] {
  return history.flatMap((turn, index) => {
    if (!('prompt' in turn)) return [];
    const response = history[index + 1];
    const metadata = response && 'result' in response ? response.result.metadata : undefined;
    return { prompt: turn.prompt, metadata };
  });
}

/** Streams a turn's events into the Chat view. `lastReport` gives the report of the latest pack. */
function showTurn(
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

function showNotice(stream: vscode.ChatResponseStream, text: string): void {
  stream.markdown(`\n\n> ${escapeMarkdown(text)}\n\n`);
}

/** Not `MarkdownString.appendText`, which makes spaces non-breaking. */
function escapeMarkdown(text: string): string {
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
