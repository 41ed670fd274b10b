import * as vscode from 'vscode';
import {
  BackendError,
  type ChatBackend,
  type ChatRequest,
  type ReplyEvent,
} from '../../../engine/chat/backend';
import type { Message } from '../../../engine/chat/conversation';
import { chosenModelId, Configuration } from '../settings/configuration';
import { editorModel } from '../settings/modelLimits';
import { EDITOR_NAME } from '../settings/parseConnections';
import { toBackendError } from './editorError';

/** Absent in some forks of VS Code. */
export const lm = (vscode as { lm?: Partial<typeof vscode.lm> }).lm;

const JUSTIFICATION = 'Context Fit sends your messages and the files that you selected to this model.';

/** The models that the editor offers through `vscode.lm`, such as GitHub Copilot's. */
export class EditorModels implements vscode.Disposable {
  private readonly subscriptions: vscode.Disposable;
  /** Shared while it runs, because listing can fire `onDidChangeChatModels`, which lists again. */
  private listing?: Promise<vscode.LanguageModelChat[]>;
  private knownIds = '';

  constructor(
    private readonly configuration: Configuration,
    private readonly onChange: () => void,
  ) {
    void this.checkForChanges();
    this.subscriptions = vscode.Disposable.from(
      lm?.onDidChangeChatModels?.(() => this.checkForChanges()) ?? vscode.Disposable.from(),
      vscode.workspace.onDidChangeConfiguration(
        (event) => event.affectsConfiguration('contextFit.model') && this.checkForChanges(),
      ),
    );
  }

  /** Also records the models among the discoveries, from where they reach the model picker. */
  list(): Promise<vscode.LanguageModelChat[]> {
    return (this.listing ??= askEditor(this.configuration).finally(() => (this.listing = undefined)));
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  /** Listing starts every provider's extension, so changes are followed only while such a model is chosen. */
  private async checkForChanges(): Promise<void> {
    if (!isEditorId(chosenModelId())) return;
    const ids = (await this.list()).map((model) => editorModel(model).id).join('\n');
    if (ids !== this.knownIds) this.onChange();
    this.knownIds = ids;
  }
}

export function isEditorId(id: string): boolean {
  return id.trim().toLowerCase().startsWith(`${EDITOR_NAME}/`);
}

async function askEditor(configuration: Configuration): Promise<vscode.LanguageModelChat[]> {
  const served = (await lm?.selectChatModels?.().then(undefined, () => [])) ?? [];
  const ids = new Set(served.map((model) => editorModel(model).id));
  const chosen = chosenModelId();
  // A provider lists nothing until it has started or signed in, and the budget must not change meanwhile.
  const notListedYet = configuration.discoveries.editorModels.filter((model) => {
    const { id } = editorModel(model);
    return id === chosen && !ids.has(id);
  });
  const listed = served.map(({ vendor, id, name, family, maxInputTokens }) => {
    return { vendor, id, name, family, maxInputTokens };
  });
  configuration.updateDiscoveries({ editorModels: [...listed, ...notListedYet] });
  return served;
}

/** Talks to one of the editor's models. The editor asks for the user's consent at the first request. */
export function editorBackend(model: vscode.LanguageModelChat): ChatBackend {
  return {
    async *stream(request, signal): AsyncGenerator<ReplyEvent> {
      if (request.tools.length > 0 && !takesTools(model)) {
        throw new BackendError(`${model.name} takes no tools.`, { kind: 'no-tools' });
      }
      signal.throwIfAborted();
      const cancellation = new vscode.CancellationTokenSource();
      const cancel = (): void => cancellation.cancel();
      signal.addEventListener('abort', cancel);
      try {
        const options = { justification: JUSTIFICATION, tools: [...request.tools] };
        const { stream } = await model.sendRequest(messagesOf(request), options, cancellation.token);
        for await (const part of stream) {
          if (signal.aborted) return;
          if (part instanceof vscode.LanguageModelTextPart) yield { type: 'text', text: part.value };
          else if (part instanceof vscode.LanguageModelToolCallPart) {
            yield { type: 'toolCall', call: { id: part.callId, name: part.name, input: part.input } };
          }
        }
      } catch (error) {
        throw toBackendError(error, model.name);
      } finally {
        signal.removeEventListener('abort', cancel);
        cancellation.dispose();
      }
    },
  };
}

/** Older editors do not report this capability, and then tools are tried. */
function takesTools(model: vscode.LanguageModelChat): boolean {
  const { capabilities } = model as { capabilities?: { supportsToolCalling?: boolean } };
  return capabilities?.supportsToolCalling !== false;
}

/** `vscode.lm` has no system role, so the instructions go as the first user message. */
function messagesOf({ system, messages }: ChatRequest): vscode.LanguageModelChatMessage[] {
  return [vscode.LanguageModelChatMessage.User(system), ...messages.map(editorMessage)];
}

function editorMessage(message: Message): vscode.LanguageModelChatMessage {
  const text = new vscode.LanguageModelTextPart(message.text);
  if (message.role === 'user') return vscode.LanguageModelChatMessage.User([text]);
  if (message.role === 'tool') {
    return vscode.LanguageModelChatMessage.User([
      new vscode.LanguageModelToolResultPart(message.callId, [text]),
    ]);
  }
  const calls = (message.toolCalls ?? []).map(
    ({ id, name, input }) =>
      new vscode.LanguageModelToolCallPart(id, name, typeof input === 'object' && input ? input : {}),
  );
  return vscode.LanguageModelChatMessage.Assistant(
    message.text === '' && calls.length > 0 ? calls : [text, ...calls],
  );
}
