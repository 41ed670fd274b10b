import type { Model } from '../budget/model';
import { calibratedRatio, calibratedWindow, type Calibration } from './calibration';

/** How a context window is split. `window` and `reply` are in the model's tokens, the rest in our counter's. */
export interface WindowShares {
  readonly window: number;
  readonly reply: number;
  /** The model's tokens for each token of our counter. */
  readonly ratio: number;
  /** The whole prompt. */
  readonly prompt: number;
  /** The part of `prompt` for the selected files. */
  readonly context: number;
  /** The limit for the summary, which comes out of the rest of `prompt`. */
  readonly summary: number;
}

export const MAX_CONTEXT_SHARE = 0.7;
/** Room for a model's thinking, which counts toward its reply. */
export const THINKING_TOKENS = 24_576;

const REPLY_SHARE = 0.2;
/** In a small window, a fifth would be used up by the thinking alone. */
const THINKING_REPLY_SHARE = 0.35;
/** For a model whose longest reply is unknown. Servers refuse a request for more than the model can write. */
const SAFE_REPLY_TOKENS = 8_192;
const SUMMARY_SHARE_OF_CONVERSATION = 0.15;
const MAX_SUMMARY_TOKENS = 800;
/** For what a chat template adds beyond the overhead that we count. */
const MARGIN_SHARE = 0.02;

export function splitWindow(model: Model, calibration: Calibration, contextShare: number): WindowShares {
  const window = calibratedWindow(model, calibration);
  const ratio = calibratedRatio(model, calibration);
  const reply = replyTokens(model, calibration);
  // A price step splits as a smaller window would, one whose prompt ends at the step.
  const usable = Math.min(window, (model.priceStep ?? Infinity) / (1 - REPLY_SHARE));
  const inputTokens = Math.min(window - reply, model.inputLimit, model.priceStep ?? Infinity);
  const prompt = Math.floor((inputTokens - usable * MARGIN_SHARE) / ratio);
  // Where the model's input limit is the tighter one, the context shrinks in proportion.
  const scale = Math.min(1, inputTokens / (usable * (1 - REPLY_SHARE)));
  const context = Math.floor((usable * Math.min(contextShare, MAX_CONTEXT_SHARE) * scale) / ratio);
  const summary = Math.min(
    MAX_SUMMARY_TOKENS,
    Math.floor((prompt - context) * SUMMARY_SHARE_OF_CONVERSATION),
  );
  return { window, reply, ratio, prompt, context, summary };
}

export function replyTokens(model: Model, calibration: Calibration): number {
  const { thinks, replyLimit = Infinity } = calibration;
  const window = calibratedWindow(model, calibration);
  const safe = SAFE_REPLY_TOKENS + (thinks ? THINKING_TOKENS : 0);
  const wanted = Math.max(window * REPLY_SHARE, thinks ? Math.min(window * THINKING_REPLY_SHARE, safe) : 0);
  // An output limit as large as the window is what stands in when none is known.
  const limit = model.outputLimit < model.window ? model.outputLimit : safe;
  return Math.max(1, Math.floor(Math.min(wanted, limit, replyLimit)));
}
