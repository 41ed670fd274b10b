import type { BudgetFile } from '../budgetMessages';

/** The model's window, divided. The parts add up to the window, or to the pack when that is larger. */
export interface WindowSegments {
  readonly context: number;
  /** What the pack has beyond the window, which takes a budget larger than the window. */
  readonly over: number;
  readonly free: number;
  readonly reserved: number;
}

export function windowSegments(window: number, budget: number, packed: number): WindowSegments {
  const context = Math.min(packed, window);
  const free = Math.max(0, Math.min(budget, window) - context);
  return { context, over: packed - context, free, reserved: window - context - free };
}

/** A file's kept and cut parts, as fractions of the largest file. */
export function fileSegments(file: BudgetFile, largestTokens: number): { kept: number; cut: number } {
  const scale = Math.max(1, largestTokens);
  const kept = Math.min(file.keptTokens, file.tokens);
  return { kept: kept / scale, cut: (file.tokens - kept) / scale };
}
