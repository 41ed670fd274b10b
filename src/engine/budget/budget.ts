import { grouped } from '../model/numbers';
import type { Model } from './model';

export const PROFILES = ['question', 'conversation', 'custom'] as const;

export type Profile = (typeof PROFILES)[number];

export interface BudgetChoice {
  readonly profile: Profile;
  /** Of the window; read by the custom profile only. */
  readonly percent?: number;
  /** When positive, overrides the profile. */
  readonly tokens?: number;
}

export interface Budget {
  readonly tokens: number;
  /** Where the number comes from, as a phrase for the user that completes "The budget is …". */
  readonly origin: string;
}

const QUESTION_PERCENT = 70;
const CONVERSATION_PERCENT = 30;
/** Leaves room for what a provider wraps around a prompt. */
const INPUT_LIMIT_PERCENT = 95;

export function resolveBudget(model: Model, choice: BudgetChoice): Budget {
  if (choice.tokens !== undefined && choice.tokens > 0) return fixedBudget(model, choice.tokens);

  const { percent, purpose } = shareOfWindow(choice);
  const tokens = part(model.window, percent / 100);
  const cap = part(model.inputLimit, INPUT_LIMIT_PERCENT / 100);
  const { priceStep = Infinity } = model;
  const stepCap = part(priceStep, INPUT_LIMIT_PERCENT / 100);
  // A percentage that the user set may go above the step.
  if (choice.profile !== 'custom' && stepCap < Math.min(tokens, cap)) {
    const origin = `${INPUT_LIMIT_PERCENT}% of the ${grouped(priceStep)} tokens above which ${model.name} costs more`;
    return { tokens: stepCap, origin };
  }
  if (tokens <= cap) {
    return { tokens, origin: `${percent}% of the ${grouped(model.window)} window, ${purpose}` };
  }
  const limit = `${INPUT_LIMIT_PERCENT}% of the ${grouped(model.inputLimit)} input limit`;
  return { tokens: cap, origin: `${limit}, which is less than ${percent}% of the window` };
}

/** What a chat attachment may hold: the budget or `share` of the input limit, whichever is less. */
export function attachmentBudget(model: Model, budget: Budget, share: number): Budget {
  const tokens = part(model.inputLimit, share);
  if (budget.tokens <= tokens) return budget;
  const percent = Number((share * 100).toPrecision(3));
  return { tokens, origin: `${percent}% of the ${grouped(model.inputLimit)} input limit, for an attachment` };
}

/** The user chose this number, so it is kept even above the input limit, with a warning. */
function fixedBudget(model: Model, wanted: number): Budget {
  const tokens = part(wanted, 1);
  const origin =
    tokens > model.inputLimit
      ? `the number that you set, above the ${grouped(model.inputLimit)} tokens that ${model.name} accepts`
      : 'the number that you set';
  return { tokens, origin };
}

function shareOfWindow({ profile, percent }: BudgetChoice): { percent: number; purpose: string } {
  if (profile === 'conversation')
    return { percent: CONVERSATION_PERCENT, purpose: 'for a long conversation' };
  if (profile !== 'custom') return { percent: QUESTION_PERCENT, purpose: 'for one question' };
  return percent !== undefined && percent > 0 && percent <= 100
    ? { percent, purpose: 'as you set' }
    : { percent: QUESTION_PERCENT, purpose: 'as no custom percentage up to 100 is set' };
}

/** At least 1. The small addend keeps 180 × 0.7, which is 125.99999999999999, from rounding down to 125. */
function part(whole: number, share: number): number {
  return Math.max(1, Math.floor(whole * share + 1e-6));
}
