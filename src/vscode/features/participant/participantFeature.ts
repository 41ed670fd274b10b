import * as vscode from 'vscode';
import { type Clarification, clarificationFor } from '../../../engine/chat/clarification';
import { withUserMessage } from '../../../engine/chat/conversation';
import type { ChatEnvironment } from '../../../engine/chat/environment';
import { takeTurn } from '../../../engine/chat/turn';
import { plural } from '../../../engine/model/numbers';
import type { Report } from '../../../engine/model/report';
import { add, type Selection } from '../../../engine/selection/selection';
import type { Packer } from '../../../node/packer/packer';
import { errorMessage } from '../../../node/platform/fileSystem';
import type { Feature } from '../../feature';
import { chatEnvironment } from '../../services/chatEnvironment';
import type { Services } from '../../services/services';
import { withAbortSignal } from '../../services/ui/progress';
import {
  withClarification,
  type PastTurn,
  restoreHistory,
  parseRecord,
  recordOf,
  type TurnRecord,
} from './history';
import { readReferences } from './references';
import { escapeMarkdown, showNotice, showTurn } from './reply';

/** The `@fit` participant in the editor's Chat. Some forks of VS Code have no such API. */
export function participantFeature(services: Services): Feature {
  const { packer, requests, store, models } = services;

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
    const clarification = past.pending ? undefined : await clarify(prompt, selection(), signal);
    if (clarification) {
      stream.markdown(escapeMarkdown(clarification.question));
      const pending = { message: prompt, quotes, choices: clarification.choices };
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
    );
    const message = [past.pending ? withClarification(past.pending, prompt) : prompt, ...quotes].join('\n\n');
    const { conversation, error } = await takeTurn(
      withUserMessage(past.conversation, message),
      withAttachmentsInQuery(references.attached, environment),
      { signal, onEvent: showTurn(stream, chatModel.model.inputLimit, () => report) },
    );
    return {
      metadata: recordOf(past.conversation, conversation, uris),
      errorDetails: error && { message: escapeMarkdown(error.message) },
    };
  }

  async function clarify(
    prompt: string,
    selection: Selection,
    signal: AbortSignal,
  ): Promise<Clarification | undefined> {
    const { report } = await packer.overview(requests.build({ selection, mapOnly: true }), { signal });
    const paths = report.files.map(({ path }) => path);
    return clarificationFor(prompt, paths);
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
