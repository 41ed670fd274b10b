// The messages between the Budget view and the extension host.
import type { FileReport, Finding } from '../engine/model/report';
import type { Totals } from '../engine/model/reportSummary';

export type ToBudgetView = { readonly type: 'state'; readonly state: BudgetState };

export type FromBudgetView =
  | { readonly type: 'ready' }
  | { readonly type: 'action'; readonly action: BudgetAction }
  | { readonly type: 'setTask'; readonly task: string }
  /** What the task box holds while its `setTask` waits for a pause in the typing. */
  | { readonly type: 'draftTask'; readonly task: string }
  | { readonly type: 'setNarrow'; readonly isNarrow: boolean }
  | { readonly type: 'openFile'; readonly uri: string }
  | ({ readonly type: 'revealSecret' } & Pick<Finding, 'uri' | 'line'>)
  | ({ readonly type: 'setSecretAllowed' } & Pick<Finding, 'uri' | 'id' | 'allowed'>);

/** The commands that the view may run, without their `contextFit.` prefix. */
export const BUDGET_ACTIONS = [
  'copy',
  'copyFollowUp',
  'applyEdits',
  'startAfresh',
  'preview',
  'sendToChat',
  'chooseModel',
  'chooseBudget',
  'choosePrompts',
  'reviewSecrets',
  'cancelCount',
  'countAgain',
  'toggleMapOnly',
  'showCutFiles',
] as const;
export type BudgetAction = (typeof BUDGET_ACTIONS)[number];

export interface BudgetState {
  readonly modelName: string;
  readonly window: number;
  readonly budget: number;
  /** Where the budget comes from, such as "70% of the 128,000-token window". */
  readonly budgetOrigin: string;
  /** False when counts are estimates, shown with ≈. */
  readonly exact: boolean;
  readonly task: string;
  /** The names of the chosen prompts. */
  readonly prompts: readonly string[];
  /** The whole pack is map only. */
  readonly mapOnly: boolean;
  /** A recount is under way; the figures are the last known. */
  readonly counting: boolean;
  /** The count has taken long enough for Cancel to be offered. */
  readonly slow?: boolean;
  /** The user cancelled the count, so any figures are out of date. */
  readonly cancelled?: boolean;
  /** Such as "Embedding passages 120 of 900". */
  readonly progress?: string;
  /** How far that is, in percent. */
  readonly percent?: number;
  /** Advice on the task. */
  readonly hint?: string;
  /** Absent while nothing is selected, or when the selection is too large to read. */
  readonly figures?: BudgetFigures;
  /** Absent when none were found. */
  readonly secrets?: BudgetSecrets;
  /** The packs since the last full copy. Absent before the first. */
  readonly conversation?: { readonly packs: number; readonly tokens: number };
  /** A warning, such as why there is no pack or what is wrong with a setting. */
  readonly problem?: string;
}

export interface BudgetFigures extends Totals {
  readonly packedTokens: number;
  readonly selectedTokens: number;
  /** Largest first. */
  readonly largest: readonly BudgetFile[];
  /** Whether `largest` is ordered by kept tokens rather than by size. */
  readonly byKept: boolean;
}

/** With `asAsked`, `tokens` is the size of what the user's lines or cap keep. */
export interface BudgetFile extends Pick<FileReport, 'uri' | 'path' | 'tokens' | 'keptTokens' | 'asAsked'> {
  /** Why its best passage matches the task. */
  readonly why?: string;
}

export interface BudgetSecrets {
  readonly redacted: number;
  readonly allowed: number;
  /** Only the first ones, when there are many. */
  readonly listed: readonly Finding[];
}
