import { type ChatRequest, isBackendError, type ReplyEvent } from './backend';
import { learnFromRejection, learnFromUsage } from './calibration';
import type { ChatEnvironment, ChatModel, TurnOptions } from './environment';

export interface CountedRequest {
  readonly request: ChatRequest;
  /** In our counter's tokens. */
  readonly tokens: number;
}

export interface StreamReplyOptions extends TurnOptions, Pick<ChatEnvironment, 'sleep'> {
  readonly chatModel: ChatModel;
  /** Builds the request. Called again for each retry, since the calibration may have changed. */
  readonly prepare: () => CountedRequest | Promise<CountedRequest>;
}

const MAX_REFITS = 8;
const MAX_WAITS = 3;
const FIRST_WAIT_MS = 2_000;
const MAX_WAIT_MS = 120_000;

/** Streams one reply. Until it starts, an error that a smaller request or a wait can fix is retried. */
export async function* streamReply(options: StreamReplyOptions): AsyncGenerator<ReplyEvent> {
  const { chatModel, signal, onEvent } = options;
  const { model } = chatModel;
  const initialCalibration = chatModel.calibration;
  let refits = 0;
  let waits = 0;
  for (;;) {
    const { request, tokens } = await options.prepare();
    signal.throwIfAborted();
    let started = false;
    try {
      for await (const event of chatModel.backend.stream(request, signal)) {
        if (event.type === 'usage') {
          chatModel.calibration = learnFromUsage(model, chatModel.calibration, tokens, event.promptTokens);
        } else {
          started = true;
          yield event;
        }
      }
      return;
    } catch (error) {
      if (started || signal.aborted || !isBackendError(error)) throw error;
      const { failure } = error;
      if (failure.kind === 'too-long' && refits++ < MAX_REFITS) {
        const rejected = { prompt: tokens, reply: request.maxReplyTokens };
        const learned = learnFromRejection(model, chatModel.calibration, rejected, failure);
        if (!learned) {
          // The rejections were not about length, so what was learned from them is wrong.
          chatModel.calibration = initialCalibration;
          throw error;
        }
        chatModel.calibration = learned;
        onEvent({ type: 'status', text: "Shortening the request to the server's limit" });
      } else if (failure.kind === 'no-tools' && request.tools.length > 0) {
        chatModel.calibration = { ...chatModel.calibration, noTools: true };
      } else if (failure.kind === 'busy' && waits < MAX_WAITS) {
        const wait = failure.retryAfterMs ?? FIRST_WAIT_MS * 2 ** waits;
        if (wait > MAX_WAIT_MS) throw error;
        const text = `The server is busy: waiting ${Math.ceil(wait / 1_000)} s (${++waits} of ${MAX_WAITS})`;
        onEvent({ type: 'status', text });
        await options.sleep(wait, signal);
      } else {
        throw error;
      }
    }
  }
}
