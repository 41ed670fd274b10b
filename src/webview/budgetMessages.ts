// The messages between the Budget view and the extension host.

export interface BudgetFile {
  readonly uri: string;
  readonly path: string;
  readonly tokens: number;
  readonly keptTokens: number;
  /** Only some lines were asked for, or it has a cap; `tokens` is then what it keeps. */
  readonly asAsked?: true;
  /** Why the task keeps its best part. */
  readonly why?: string;
}

export interface BudgetFigures {
  readonly packedTokens: number;
  readonly selectedTokens: number;
  readonly whole: number;
  readonly cut: number;
  /** Only named in the map. */
  readonly listed: number;
  /** Only counted there. */
  readonly folded: number;
  /** Left out at the user's wish. */
  readonly mapOnly: number;
  /** Kept in part because of their lines or caps. */
  readonly asAsked: number;
  /** Largest first. */
  readonly largest: readonly BudgetFile[];
  /** `largest` goes by what each file keeps, not by its size. */
  readonly byKept: boolean;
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
  /** The first ones, when there are many. */
  readonly listed: readonly BudgetSecret[];
}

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
  /** It has taken long enough to offer Cancel. */
  readonly slow?: boolean;
  /** The user stopped it; any figures are out of date. */
  readonly cancelled?: boolean;
  /** Such as "Embedding passages 120 of 900". */
  readonly progress?: string;
  /** Advice on the task. */
  readonly hint?: string;
  /** Absent while nothing is selected, or too much to read. */
  readonly figures?: BudgetFigures;
  /** Absent when none were found. */
  readonly secrets?: BudgetSecrets;
  /** Why there is no pack, what is wrong with a setting, or what did not work as asked. */
  readonly problem?: string;
}

export type ToBudgetView = { readonly type: 'state'; readonly state: BudgetState };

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

export type FromBudgetView =
  | { readonly type: 'ready' }
  | { readonly type: 'action'; readonly action: BudgetAction }
  | { readonly type: 'setTask'; readonly task: string }
  | { readonly type: 'openFile'; readonly uri: string }
  | ({ readonly type: 'revealSecret' } & Pick<BudgetSecret, 'uri' | 'line'>)
  | ({ readonly type: 'setSecretAllowed' } & Pick<BudgetSecret, 'uri' | 'id' | 'allowed'>);
