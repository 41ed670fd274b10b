import { tokenizerOf, type Model } from '../budget/model';
import type { Failure } from './backend';

/** What a server has taught us about a model. Plain JSON. */
export interface Calibration {
  /** Its tokens for each one of ours. */
  readonly ratio?: number;
  /** Its limit, where that proved lower than the model's window. */
  readonly window?: number;
  readonly noTools?: boolean;
}

/** One text's ratio differs from the next one's. */
const RATIO_MARGIN = 1.05;
/** For a refusal that gives no figures, or figures that do not explain it. */
const BLIND_STEP = 1.3;
const MOST_BLIND_RATIO = 2;
/** In a shorter prompt, a chat template or a gateway's hidden prompt would pass for a ratio. */
const LEAST_TOKENS_TO_LEARN_FROM = 1_000;
/** Unless it already takes this much of the window. */
const LEAST_SHARE_TO_LEARN_FROM = 0.25;
/** A shorter prompt that is refused without figures was not refused for its length. */
const LEAST_TOKENS_TO_BLAME = 1_000;

export function ratioOf(model: Model, { ratio }: Calibration): number {
  return ratio ?? tokenizerOf(model).factor;
}

export function windowOf(model: Model, { window = Infinity }: Calibration): number {
  return Math.min(model.window, window);
}

/** The estimate rises at once but falls slowly, and never below our own count. */
export function afterUsage(
  model: Model,
  calibration: Calibration,
  ours: number,
  theirs: number,
): Calibration {
  const telling =
    ours >= LEAST_TOKENS_TO_LEARN_FROM || theirs >= windowOf(model, calibration) * LEAST_SHARE_TO_LEARN_FROM;
  if (!telling || theirs <= 0) return calibration;
  const before = ratioOf(model, calibration);
  const seen = Math.max(1, (theirs / ours) * RATIO_MARGIN);
  return { ...calibration, ratio: seen > before ? seen : before - (before - seen) / 4 };
}

/**
 * Gives a smaller next request than `refused`, whose prompt is in our tokens and reply in theirs. Undefined
 * when a smaller one would not help.
 */
export function afterRefusal(
  model: Model,
  calibration: Calibration,
  refused: { readonly prompt: number; readonly reply: number },
  { promptTokens, limit }: Extract<Failure, { kind: 'too-long' }>,
): Calibration | undefined {
  const before = ratioOf(model, calibration);
  const ratio = promptTokens ? Math.max(before, (promptTokens / refused.prompt) * RATIO_MARGIN) : before;
  const window = limit && limit < windowOf(model, calibration) ? limit : calibration.window;
  const learned = { ...calibration, ratio, window };
  const size = refused.prompt * ratio + refused.reply;
  const room = windowOf(model, learned);
  if (size > room) return learned;
  if (refused.prompt < Math.min(LEAST_TOKENS_TO_BLAME, model.window * LEAST_SHARE_TO_LEARN_FROM))
    return undefined;
  // Where a believable ratio explains it, that is the likelier failure, and reported usage will correct it again.
  const explaining = Math.max(ratio * BLIND_STEP, ((room - refused.reply) / refused.prompt) * RATIO_MARGIN);
  if (explaining <= tokenizerOf(model).factor * MOST_BLIND_RATIO) return { ...learned, ratio: explaining };
  return { ...learned, window: Math.floor(size / BLIND_STEP) };
}
