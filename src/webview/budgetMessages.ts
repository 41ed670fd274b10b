// The messages between the Budget view and the extension host.

export type ToBudgetView = { readonly type: 'state'; readonly state: BudgetState };

export type FromBudgetView =
  | { readonly type: 'ready' }
  | { readonly type: 'action'; readonly action: BudgetAction }
  | { readonly type: 'setTask'; readonly task: string }
  | { readonly type: 'openFile'; readonly uri: string }
  | ({ readonly type: 'revealSecret' } & Pick<BudgetSecret, 'uri' | 'line'>)
  | ({ readonly type: 'setSecretAllowed' } & Pick<BudgetSecret, 'uri' | 'id' | 'allowed'>);

export type BudgetAction =
  | 'copy'
  | 'preview'
  | 'sendToChat'
  | 'chooseModel'
  | 'chooseBudget'
  | 'choosePrompts'
  | 'reviewSecrets'
  | 'cancelCount'
  | 'countAgain'
  | 'toggleMapOnly';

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
  /** Advice on the task. */
  readonly hint?: string;
  /** Absent while nothing is selected, or when the selection is too large to read. */
  readonly figures?: BudgetFigures;
  /** Absent when none were found. */
  readonly secrets?: BudgetSecrets;
  /** A warning, such as why there is no pack or what is wrong with a setting. */
  readonly problem?: string;
}

export interface BudgetFigures {
  readonly packedTokens: number;
  readonly selectedTokens: number;
  readonly whole: number;
  readonly cut: number;
  /** Files that are named in the pack's map, without their text. */
  readonly listed: number;
  /** Files that the map has no room to name, and only counts. */
  readonly folded: number;
  /** Files that the user set to Map Only. */
  readonly mapOnly: number;
  /** Files that are kept in part because the user chose lines or set a cap. */
  readonly asAsked: number;
  /** Largest first. */
  readonly largest: readonly BudgetFile[];
  /** Whether `largest` is ordered by kept tokens rather than by size. */
  readonly byKept: boolean;
}

export interface BudgetFile {
  readonly uri: string;
  readonly path: string;
  readonly tokens: number;
  readonly keptTokens: number;
  /** The user chose some of its lines or capped it. `tokens` is then the size of what it keeps. */
  readonly asAsked?: true;
  /** Why its best passage matches the task. */
  readonly why?: string;
}

export interface BudgetSecret {
  readonly uri: string;
  readonly path: string;
  readonly line: number;
  readonly kind: string;
  readonly id: string;
  readonly allowed: boolean;
}

export interface BudgetSecrets {
  readonly redacted: number;
  readonly allowed: number;
  /** Only the first ones, when there are many. */
  readonly listed: readonly BudgetSecret[];
}
