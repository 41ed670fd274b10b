import type { Model } from '../budget/model';
import { ratioOf, windowOf, type Calibration } from './calibration';

/** How a window is split. `window` and `reply` are in the model's tokens, the rest in our counter's. */
export interface Shares {
  readonly window: number;
  readonly reply: number;
  readonly ratio: number;
  /** The whole prompt. */
  readonly prompt: number;
  readonly context: number;
  /** The most for the summary, which the conversation's share pays for. */
  readonly summary: number;
}

export const DEFAULT_CONTEXT_SHARE = 0.3;
export const MAX_CONTEXT_SHARE = 0.7;

const REPLY_SHARE = 0.2;
const SUMMARY_SHARE_OF_CONVERSATION = 0.15;
const LARGEST_SUMMARY = 800;
/** For what a chat template adds beyond the overhead that we count. */
const MARGIN = 0.02;

export function splitWindow(model: Model, calibration: Calibration, contextShare: number): Shares {
  const window = windowOf(model, calibration);
  const ratio = ratioOf(model, calibration);
  const reply = Math.max(1, Math.min(Math.floor(window * REPLY_SHARE), model.outputLimit));
  const room = Math.min(window - reply, model.inputLimit);
  const prompt = Math.floor((room - window * MARGIN) / ratio);
  // Where the input limit is the tighter one, both shares give way alike.
  const squeeze = Math.min(1, room / (window * (1 - REPLY_SHARE)));
  const context = Math.floor((window * Math.min(contextShare, MAX_CONTEXT_SHARE) * squeeze) / ratio);
  const summary = Math.min(LARGEST_SUMMARY, Math.floor((prompt - context) * SUMMARY_SHARE_OF_CONVERSATION));
  return { window, reply, ratio, prompt, context, summary };
}
