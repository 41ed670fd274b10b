import type { Meter } from '../../engine/chat/environment';
import { LARGEST_CONTEXT_SHARE } from '../../engine/chat/windowShares';
import { approximate, compact, grouped, sum } from '../../engine/model/numbers';

export const METER_PARTS = ['instructions', 'summary', 'context', 'history', 'tools', 'reply'] as const;
export type MeterPart = (typeof METER_PARTS)[number];

export interface MeterFigures {
  /** Of the bar's width. */
  readonly percent: (part: MeterPart) => number;
  readonly count: (part: MeterPart) => string;
  readonly total: string;
  /** Says that the context gets less here than in the sidebar. */
  readonly shortfall?: string;
  readonly canRaise: boolean;
}

export function meterFigures(meter: Meter, sidebarBudget: number): MeterFigures {
  const { window, contextBudget, exact } = meter;
  const used = sum(METER_PARTS.map((part) => meter[part]));
  // Rounding alone can part the two by a few tokens, which is not worth a line.
  const short = contextBudget < sidebarBudget * 0.99;
  return {
    percent: (part) => (100 * meter[part]) / Math.max(window, used, 1),
    count: (part) => approximate(compact(meter[part]), exact || part === 'reply' || meter[part] === 0),
    total: `${approximate(grouped(used), exact)} of ${grouped(window)} tokens`,
    shortfall: short
      ? `Context gets up to ${grouped(contextBudget)} tokens here, below the sidebar's ${grouped(sidebarBudget)}.`
      : undefined,
    canRaise: short && contextBudget < window * LARGEST_CONTEXT_SHARE * 0.99,
  };
}
