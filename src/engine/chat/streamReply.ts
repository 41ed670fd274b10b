import { isBackendError, type ChatRequest, type ReplyEvent } from './backend';
import { afterRefusal, afterUsage } from './calibration';
import type { ChatEnvironment, ChatModel, TurnOptions } from './environment';

export interface Attempt {
  readonly request: ChatRequest;
  /** By our counter. */
  readonly tokens: number;
}

export interface Exchange extends TurnOptions, Pick<ChatEnvironment, 'sleep'> {
  readonly chatModel: ChatModel;
  /** Called again after each refusal, when the calibration has changed. */
  readonly prepare: () => Attempt | Promise<Attempt>;
}

const MOST_REFITS = 8;
const MOST_WAITS = 3;
const FIRST_WAIT_MS = 2_000;
const LONGEST_WAIT_MS = 120_000;

/** One reply. Until its first word, a refusal that a smaller request or a wait can mend is tried again. */
export async function* exchange(options: Exchange): AsyncGenerator<ReplyEvent> {
  const { chatModel, signal, onEvent } = options;
  const before = chatModel.calibration;
  let refits = 0;
  let waits = 0;
  for (;;) {
    const { request, tokens } = await options.prepare();
    signal.throwIfAborted();
    let begun = false;
    try {
      for await (const event of chatModel.backend.stream(request, signal)) {
        if (event.type === 'usage') {
          chatModel.calibration = afterUsage(
            chatModel.model,
            chatModel.calibration,
            tokens,
            event.promptTokens,
          );
        } else {
          begun = true;
          yield event;
        }
      }
      return;
    } catch (error) {
      if (begun || signal.aborted || !isBackendError(error)) throw error;
      const { failure } = error;
      if (failure.kind === 'too-long' && refits++ < MOST_REFITS) {
        const refused = { prompt: tokens, reply: request.maxReplyTokens };
        const learned = afterRefusal(chatModel.model, chatModel.calibration, refused, failure);
        if (!learned) {
          // The refusals were about something else, so they taught nothing.
          chatModel.calibration = before;
          throw error;
        }
        chatModel.calibration = learned;
        onEvent({ type: 'status', text: "Refitting to the server's limit" });
      } else if (failure.kind === 'no-tools' && request.tools.length > 0) {
        chatModel.calibration = { ...chatModel.calibration, noTools: true };
      } else if (failure.kind === 'busy' && waits < MOST_WAITS) {
        const wait = failure.retryAfterMs ?? FIRST_WAIT_MS * 2 ** waits;
        if (wait > LONGEST_WAIT_MS) throw error;
        const text = `The server is busy: waiting ${Math.ceil(wait / 1_000)} s (${++waits} of ${MOST_WAITS})`;
        onEvent({ type: 'status', text });
        await options.sleep(wait, signal);
      } else {
        throw error;
      }
    }
  }
}
