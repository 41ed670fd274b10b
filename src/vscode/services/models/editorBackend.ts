import * as vscode from 'vscode';
import {
  BackendError,
  type ChatBackend,
  type ChatRequest,
  type ReplyEvent,
} from '../../../engine/chat/backend';
import type { Message } from '../../../engine/chat/conversation';
import { toBackendError } from './editorError';

const JUSTIFICATION = 'Context Fit sends your messages and the files that you selected to this model.';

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
