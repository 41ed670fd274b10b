import { isUntyped } from '../../input/roles';
import { isDiff } from '../../sections/diff';
import type { Cuttable } from '../keeper';
import { codePlan } from './code';
import { dataPlan, tablePlan } from './data';
import { diffPlan, historyPlan } from './diff';
import { logPlan, looksLikeLog } from './log';
import type { Plan } from './plan';
import { prosePlan } from './prose';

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
