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
import { chatEnvironment } from '../../services/chat/chatEnvironment';
import type { ChatModels } from '../../services/models/chatModels';
import { packRequest } from '../../services/packing/packRequests';
import type { Store } from '../../services/state/store';
import { answered, type PastTurn, recall, recordIn, recordOf, type TurnRecord } from './history';
import { readReferences } from './references';
import { escaped, showNotice, showTurn } from './reply';

/** `@fit` in the editor's Chat, where the editor has one. */
export function registerParticipant(packer: Packer, store: Store, models: ChatModels): vscode.Disposable {
  async function answer(
    request: vscode.ChatRequest,
    { history }: vscode.ChatContext,
    stream: vscode.ChatResponseStream,
    signal: AbortSignal,
  ): Promise<vscode.ChatResult> {
    const past = recall(pastTurns(history));
    const prompt = request.prompt.trim();
    stream.progress('Fitting the context');
    const references = await readReferences(request.references, packer, store.state.selection);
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
      stream.markdown(escaped(clarification.question));
      const pending = { message: prompt, quotes, choices: clarification.choices };
      return { metadata: { version: 1, uris, pending } satisfies TurnRecord };
    }

    let report: Report | undefined;
    const pack: Packer['pack'] = async (...args) => {
      const packed = await packer.pack(...args);
      report = packed.report;
      return packed;
    };
    const partner = models.partnerFor(request.model);
    const summariser = await models.summariser();
    const environment = await chatEnvironment({
      packer: { ...packer, pack },
      selection,
      prompts: store.state.prompts,
      partner,
      summariser,
    });
    const message = [past.pending ? answered(past.pending, prompt) : prompt, ...quotes].join('\n\n');
    const { conversation, error } = await takeTurn(
      withUserMessage(past.conversation, message),
      favouring(references.attached, environment),
      {
        signal,
        onEvent: showTurn(stream, partner.model.inputLimit, () => report),
      },
    );
    return {
      metadata: recordOf(past.conversation, conversation, uris),
      errorDetails: error && { message: escaped(error.message) },
    };
  }

  async function clarify(
    prompt: string,
    selection: Selection,
    signal: AbortSignal,
  ): Promise<Clarification | undefined> {
    const { report } = await packer.overview(packRequest({ selection, mapOnly: true }), { signal });
    return clarificationFor(
      prompt,
      report.files.map(({ path }) => path),
    );
  }

  const { chat } = vscode as { chat?: Partial<typeof vscode.chat> };
  const participant = chat?.createChatParticipant?.(
    'contextFit.fit',
    async (request, context, stream, token) => {
      const stop = new AbortController();
      const listener = token.onCancellationRequested(() => stop.abort());
      try {
        return await answer(request, context, stream, stop.signal);
      } catch (error) {
        return stop.signal.aborted ? {} : { errorDetails: { message: escaped(errorMessage(error)) } };
      } finally {
        listener.dispose();
      }
    },
  );
  if (!participant) return vscode.Disposable.from();
  participant.iconPath = new vscode.ThemeIcon('screen-normal');
  participant.followupProvider = { provideFollowups: followUps };
  return vscode.Disposable.from(participant);
}

/** A question is about what is attached to it, whether or not it says so. */
function favouring(uris: readonly string[], environment: ChatEnvironment): ChatEnvironment {
  const paths = uris.map((uri) => vscode.workspace.asRelativePath(vscode.Uri.parse(uri), false));
  return {
    ...environment,
    context: (request, signal) =>
      environment.context({ ...request, query: [request.query, ...paths].join('\n') }, signal),
  };
}

function followUps({ metadata }: vscode.ChatResult): vscode.ChatFollowup[] {
  const { pending } = recordIn(metadata) ?? {};
  if (!pending) return [];
  return [...pending.choices, { label: 'Send anyway', message: pending.message }].map(
    ({ label, message }) => ({
      label,
      prompt: message,
    }),
  );
}

function pastTurns(history: vscode.ChatContext['history']): PastTurn[] {
  return history.flatMap((turn, index) => {
    if (!('prompt' in turn)) return [];
    const response = history[index + 1];
    return [
      {
        prompt: turn.prompt,
        metadata: response && 'result' in response ? response.result.metadata : undefined,
      },
    ];
  });
}
