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

const REPLY_SHARE = 0.2;
const SUMMARY_SHARE_OF_CONVERSATION = 0.15;
const MAX_SUMMARY_TOKENS = 800;
/** For what a chat template adds beyond the overhead that we count. */
const MARGIN_SHARE = 0.02;

export function splitWindow(model: Model, calibration: Calibration, contextShare: number): WindowShares {
  const window = calibratedWindow(model, calibration);
  const ratio = calibratedRatio(model, calibration);
  const reply = Math.max(1, Math.min(Math.floor(window * REPLY_SHARE), model.outputLimit));
  const inputTokens = Math.min(window - reply, model.inputLimit);
  const prompt = Math.floor((inputTokens - window * MARGIN_SHARE) / ratio);
  // Where the model's input limit is the tighter one, the context shrinks in proportion.
  const scale = Math.min(1, inputTokens / (window * (1 - REPLY_SHARE)));
  const context = Math.floor((window * Math.min(contextShare, MAX_CONTEXT_SHARE) * scale) / ratio);
  const summary = Math.min(
    MAX_SUMMARY_TOKENS,
    Math.floor((prompt - context) * SUMMARY_SHARE_OF_CONVERSATION),
  );
  return { window, reply, ratio, prompt, context, summary };
}
