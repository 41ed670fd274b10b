import { tokenizerOf, type Model } from '../budget/model';
import type { Failure } from './backend';

/** Corrections to a model's figures, learned from its server's answers. Stored as JSON. */
export interface Calibration {
  /** The server's tokens for each token of our counter. */
  readonly ratio?: number;
  /** The server's limit, where that proved lower than the model's window. */
  readonly window?: number;
  /** The server rejected a request for offering tools. */
  readonly noTools?: boolean;
  /** The longest reply that the server allows, learned from its rejection of a longer one. */
  readonly replyLimit?: number;
  /** The model thinks before it answers, and so needs more room for a reply. */
  readonly thinks?: boolean;
}

/** Allows for the ratio differing from one text to the next. */
const RATIO_MARGIN = 1.05;
/** The factor by which to shrink a request when its rejection has no figures that explain it. */
const GUESS_STEP = 1.3;
/** A multiple of the tokenizer's own factor. Beyond it, a smaller window is the likelier cause. */
const MAX_GUESSED_RATIO = 2;
/** In a shorter prompt, a chat template or a gateway's hidden prompt would distort the ratio. */
const MIN_SAMPLE_TOKENS = 1_000;
/** A short prompt is still a usable sample when it takes this share of the window. */
const MIN_SAMPLE_SHARE = 0.25;
/** A shorter prompt that is rejected without figures was not rejected for its length. */
const MIN_TOO_LONG_TOKENS = 1_000;
/** Every model can write this much, so a rejection of less has another cause. */
const MIN_REPLY_LIMIT = 1_024;

export function calibratedRatio(model: Model, { ratio }: Calibration): number {
  return ratio ?? tokenizerOf(model).factor;
}

export function calibratedWindow(model: Model, { window = Infinity }: Calibration): number {
  return Math.min(model.window, window);
}

/** Learns from a prompt's reported size. The ratio rises at once but falls slowly, and never below 1. */
export function learnFromUsage(
  model: Model,
  calibration: Calibration,
  counted: number,
  reported: number,
): Calibration {
  const isLargeEnough =
    counted >= MIN_SAMPLE_TOKENS || reported >= calibratedWindow(model, calibration) * MIN_SAMPLE_SHARE;
  if (!isLargeEnough || reported <= 0) return calibration;
  const current = calibratedRatio(model, calibration);
  const observed = Math.max(1, (reported / counted) * RATIO_MARGIN);
  return { ...calibration, ratio: observed > current ? observed : current - (current - observed) / 4 };
}

/**
 * A calibration that makes the next request smaller than `rejected`, whose prompt is in our counter's tokens and
 * whose reply is in the server's. Undefined when a smaller request would not help.
 */
export function learnFromRejection(
  model: Model,
  calibration: Calibration,
  rejected: { readonly prompt: number; readonly reply: number },
  { promptTokens, limit }: Extract<Failure, { kind: 'too-long' }>,
): Calibration | undefined {
  const current = calibratedRatio(model, calibration);
  const ratio = promptTokens ? Math.max(current, (promptTokens / rejected.prompt) * RATIO_MARGIN) : current;
  const window = limit && limit < calibratedWindow(model, calibration) ? limit : calibration.window;
  const learned = { ...calibration, ratio, window };
  const size = rejected.prompt * ratio + rejected.reply;
  const learnedWindow = calibratedWindow(model, learned);
  if (size > learnedWindow) return learned;
  if (rejected.prompt < Math.min(MIN_TOO_LONG_TOKENS, model.window * MIN_SAMPLE_SHARE)) return undefined;
  // A wrong ratio is likelier than a wrong window, and reported usage corrects a bad guess later.
  const guessedRatio = Math.max(
    ratio * GUESS_STEP,
    ((learnedWindow - rejected.reply) / rejected.prompt) * RATIO_MARGIN,
  );
  if (guessedRatio <= tokenizerOf(model).factor * MAX_GUESSED_RATIO)
    return { ...learned, ratio: guessedRatio };
  return { ...learned, window: Math.floor(size / GUESS_STEP) };
}

/** A calibration that asks for a shorter reply than `rejected`. Undefined when that would not help. */
export function learnReplyLimit(
  calibration: Calibration,
  rejected: number,
  limit?: number,
): Calibration | undefined {
  if (limit !== undefined && limit < rejected) return { ...calibration, replyLimit: limit };
  const replyLimit = Math.floor(rejected / 2);
  return replyLimit >= MIN_REPLY_LIMIT ? { ...calibration, replyLimit } : undefined;
}
