import { isUntyped } from '../languages/roles';
import { isDiff } from '../text/sections/diff';
import { codePlan } from './codePlan';
import { dataPlan, tablePlan } from './dataPlan';
import { diffPlan, historyPlan } from './diffPlan';
import type { Cuttable } from './excerptBuilder';
import { logPlan, looksLikeLog } from './logPlan';
import type { Plan } from './plans/plan';
import { prosePlan } from './prosePlan';

const PROSE = /\.(mdx?|markdown|rst|adoc)$/i;

const BY_NAME: readonly (readonly [RegExp, Plan])[] = [
  [/\.(jsonc?|json5|geojson|har|ya?ml)$/i, dataPlan],
  [/\.([ct]sv|jsonl|ndjson)$/i, tablePlan],
  [/\.log(\.\d+)?$/i, logPlan],
  [PROSE, prosePlan],
];

export function isProse({ path }: Cuttable): boolean {
  return PROSE.test(path);
}

export function planFor(text: Cuttable): Plan {
  if (text.kind === 'history') return historyPlan;
  if (isDiff(text)) return diffPlan;
  if (text.kind === 'log') return logPlan;
  const named = BY_NAME.find(([pattern]) => pattern.test(text.path))?.[1];
  return named ?? (isUntyped(text.path) && looksLikeLog(text.lines) ? logPlan : codePlan);
}
