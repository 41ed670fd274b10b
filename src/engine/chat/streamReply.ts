import { grouped, plural } from '../model/numbers';
import { BackendError, type ChatRequest, isBackendError, type ReplyEvent } from './backend';
import { learnFromRejection, learnFromUsage, learnReplyLimit } from './calibration';
import type { ChatEnvironment, ChatModel, TurnEvent, TurnOptions } from './environment';
import { replyTokens, splitWindow } from './windowShares';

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

type StreamedEvent =
  Exclude<ReplyEvent, { type: 'thinking' | 'usage' }> | Extract<TurnEvent, { type: 'usage' }>;

const MAX_REFITS = 8;
const MAX_WAITS = 3;
const FIRST_WAIT_MS = 2_000;
const MAX_WAIT_MS = 120_000;
/** Of the prompt. Reasoning cannot be cut, so a longer one could push its own tool results out of the request. */
const MAX_REASONING_SHARE = 0.1;

/** Streams one reply. Until it starts, an error that another request or a wait can fix is retried. */
export async function* streamReply(options: StreamReplyOptions): AsyncGenerator<StreamedEvent> {
  const { chatModel, signal, onEvent } = options;
  const { model } = chatModel;
  const retries = new Retries(options);
  for (;;) {
    const counted = await options.prepare();
    signal.throwIfAborted();
    const request = retries.isReasoningStale ? withoutReasoning(counted.request) : counted.request;
    const room = replyTokens(model, chatModel.calibration);
    let started = false;
    let thought = false;
    let needsRoom = false;
    try {
      for await (const event of chatModel.backend.stream(request, signal)) {
        if (event.type === 'usage') {
          const { promptTokens, cachedTokens } = event;
          chatModel.calibration = learnFromUsage(model, chatModel.calibration, counted.tokens, promptTokens);
          yield { type: 'usage', inputTokens: promptTokens, cachedTokens };
        } else if (event.type === 'thinking') {
          if (thought) continue;
          thought = true;
          chatModel.calibration = { ...chatModel.calibration, thinks: true };
          if (!started) onEvent({ type: 'status', text: 'Thinking' });
        } else if (event.type === 'reasoning') {
          const { prompt } = splitWindow(model, chatModel.calibration, 0);
          if (event.reasoning.tokens <= prompt * MAX_REASONING_SHARE) yield event;
        } else if (event.type === 'length' && thought && !started) {
          needsRoom = replyTokens(model, chatModel.calibration) > room;
          if (needsRoom) continue;
          const text = `The model used all ${grouped(request.maxReplyTokens)} tokens of its reply on thinking.`;
          onEvent({ type: 'notice', text });
          yield event;
        } else {
          started = true;
          yield event;
        }
      }
      if (!needsRoom) return;
    } catch (error) {
      if (started || signal.aborted || !isBackendError(error)) throw error;
      await retries.recoverFrom(error, counted);
    }
  }
}

/** What has been tried for one reply. */
class Retries {
  isReasoningStale = false;
  private refits = 0;
  private waits = 0;
  private readonly initialCalibration: ChatModel['calibration'];

  constructor(private readonly options: StreamReplyOptions) {
    this.initialCalibration = options.chatModel.calibration;
  }

  /** Prepares for another attempt, or throws if none would help. */
  async recoverFrom(error: BackendError, { request, tokens }: CountedRequest): Promise<void> {
    const { chatModel, onEvent } = this.options;
    const { model, calibration } = chatModel;
    const { failure } = error;
    if ((failure.kind === 'too-long' || failure.kind === 'reply-limit') && this.refits++ < MAX_REFITS) {
      const reply = request.maxReplyTokens;
      const learned =
        failure.kind === 'too-long'
          ? learnFromRejection(model, calibration, { prompt: tokens, reply }, failure)
          : learnReplyLimit(calibration, reply, failure.limit);
      // Without a lesson, the rejections were not about length, so what was learned from them is wrong.
      chatModel.calibration = learned ?? this.initialCalibration;
      if (!learned) throw error;
      onEvent({ type: 'status', text: "Shortening the request to the server's limit" });
    } else if (failure.kind === 'no-tools' && request.tools.length > 0) {
      chatModel.calibration = { ...calibration, noTools: true };
    } else if (failure.kind === 'stale-reasoning' && !this.isReasoningStale) {
      this.isReasoningStale = true;
    } else if (failure.kind === 'busy' || failure.kind === 'server-fault') {
      await this.waitOut(error, failure.retryAfterMs ?? FIRST_WAIT_MS * 2 ** this.waits);
    } else {
      throw error;
    }
  }

  private async waitOut(error: BackendError, milliseconds: number): Promise<void> {
    const { onEvent, sleep, signal } = this.options;
    if (milliseconds > MAX_WAIT_MS) {
      const sentence = /[.!?…]$/.test(error.message) ? error.message : `${error.message}.`;
      throw new BackendError(`${sentence} It asks for a wait of ${longWait(milliseconds)}.`, error.failure);
    }
    if (this.waits++ === MAX_WAITS) throw error;
    const cause = error.failure.kind === 'busy' ? 'is busy' : 'failed';
    const text = `The server ${cause}: waiting ${Math.ceil(milliseconds / 1_000)} s (${this.waits} of ${MAX_WAITS})`;
    onEvent({ type: 'status', text });
    await sleep(milliseconds, signal);
  }
}

function withoutReasoning(request: ChatRequest): ChatRequest {
  const messages = request.messages.map((message) =>
    message.role === 'assistant' ? { ...message, reasoning: undefined } : message,
  );
  return { ...request, messages };
}

function longWait(milliseconds: number): string {
  const minutes = Math.ceil(milliseconds / 60_000);
  return minutes < 120 ? plural(minutes, 'minute') : `about ${plural(Math.round(minutes / 60), 'hour')}`;
}
