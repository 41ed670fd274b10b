import { approximate, compact, grouped, plural } from '../../engine/model/numbers';
import type { BudgetFile, BudgetSecrets, BudgetState } from '../budgetMessages';

export interface UsageLabels {
  readonly packed: string;
  readonly budget: string;
  /** Always two lines, so that nothing below moves from one state to the next. */
  readonly summary: readonly [string, string];
}

export function usageLabels(state: BudgetState): UsageLabels {
  const { figures, exact, progress } = state;
  const [tokens, files] = summary(state);
  return {
    packed: figures
      ? tokenLabel(figures.packedTokens, exact, grouped)
      : state.counting || state.cancelled
        ? '…'
        : '0',
    budget: grouped(state.budget),
    summary: [tokens, progress ?? files],
  };
}

function summary({ figures, exact, counting, cancelled }: BudgetState): [string, string] {
  if (!figures && cancelled) return ['Not counted', ''];
  if (!figures) return counting ? ['Counting…', ''] : ['Nothing selected', 'Add files to count their tokens'];
  const { selectedTokens, packedTokens, whole, cut, listed, folded, mapOnly, asAsked } = figures;
  if (packedTokens === 0) return [`${tokenLabel(selectedTokens, exact)} selected`, 'Nothing packed'];
  const withoutText =
    folded > 0
      ? `${grouped(listed)} only listed · ${grouped(folded)} left out`
      : `${grouped(listed)} only listed`;
  const files =
    cut + listed + folded > 0
      ? [`${grouped(whole)} whole`, `${grouped(cut)} cut`, withoutText]
      : [mapOnly + asAsked > 0 ? `${grouped(whole)} whole` : `${plural(whole, 'file')}, nothing cut`];
  if (asAsked > 0) files.splice(1, 0, `${grouped(asAsked)} in part as asked`);
  if (mapOnly > 0) files.push(`${grouped(mapOnly)} map only`);
  return [
    `${tokenLabel(selectedTokens, exact)} selected → ${tokenLabel(packedTokens, exact)} packed`,
    files.join(' · '),
  ];
}

export interface FileLabels {
  readonly name: string;
  readonly folder: string;
  readonly tokens: string;
  /** For the tooltip and for screen readers. */
  readonly description: string;
}

export function fileLabels(
  { path, tokens, keptTokens, asAsked, why }: BudgetFile,
  exact: boolean,
): FileLabels {
  const slash = path.lastIndexOf('/');
  const place = { name: path.slice(slash + 1), folder: path.slice(0, Math.max(0, slash)) };
  const size = approximate(plural(tokens, 'token'), exact);
  const reason = why === undefined ? '' : `. For the task: ${why}`;
  if (keptTokens >= tokens) {
    const kept = asAsked ? 'in part as asked' : 'whole';
    return { ...place, tokens: tokenLabel(tokens, exact), description: `${path}: ${size}, ${kept}${reason}` };
  }
  const outcome = keptTokens === 0 ? 'none kept' : `cut to ${tokenLabel(keptTokens, exact, grouped)}`;
  return {
    ...place,
    tokens: `${tokenLabel(tokens, exact)} → ${compact(keptTokens)}`,
    description: `${path}: ${size}, ${outcome}${reason}`,
  };
}

/** "3 secrets redacted, 1 allowed". */
export function secretsLabel({ redacted, allowed }: BudgetSecrets): string {
  if (redacted === 0) return `${plural(allowed, 'secret')} allowed`;
  return `${plural(redacted, 'secret')} redacted${allowed > 0 ? `, ${grouped(allowed)} allowed` : ''}`;
}

export function oversizeWarning({ budget, window }: BudgetState): string | undefined {
  if (budget <= window) return undefined;
  return `The budget is larger than the model's ${grouped(window)}-token window.`;
}

/** A token count, with "≈" if it is an estimate. Zero is always exact. */
export function tokenLabel(tokens: number, exact: boolean, format = compact): string {
  return approximate(format(tokens), exact || tokens === 0);
}
