import type { Report } from '../../engine/pack/report';
import { totalsOf } from '../../engine/pack/summary';
import type { BudgetFigures, BudgetSecrets, BudgetState } from '../../webview/budgetMessages';
import type { FitStatus } from '../liveFit';
import { findingsOf } from '../secrets';
import type { Settings } from '../settings/parseSettings';

const LARGEST_FILES = 8;
const LISTED_SECRETS = 50;

export function budgetState(status: FitStatus, settings: Settings, task: string): BudgetState {
  const { fit, counting, failure } = status;
  const problems = [failure ?? fit?.problem?.message, ...settings.problems].filter(Boolean);
  return {
    modelName: settings.model.name,
    window: settings.model.window,
    budget: settings.budget.tokens,
    budgetOrigin: settings.budget.origin,
    exact: settings.fit.tokenizer.exact,
    task,
    counting,
    figures: fit && fit.problem?.kind !== 'over-limit' ? figuresOf(fit.report) : undefined,
    secrets: fit && secretsOf(fit.report),
    problem: problems.length > 0 ? problems.join('\n') : undefined,
  };
}

function figuresOf(report: Report): BudgetFigures {
  const { selectedTokens, whole, cut, listed, folded } = totalsOf(report);
  const largest = report.files
    .toSorted((a, b) => b.tokens - a.tokens)
    .slice(0, LARGEST_FILES)
    .map(({ uri, path, tokens, keptTokens }) => ({ uri, path, tokens, keptTokens }));
  return { packedTokens: report.tokens, selectedTokens, whole, cut, listed, folded, largest };
}

function secretsOf(report: Report): BudgetSecrets | undefined {
  const findings = findingsOf(report);
  if (findings.length === 0) return undefined;
  const allowed = findings.filter((finding) => finding.allowed).length;
  return { redacted: findings.length - allowed, allowed, listed: findings.slice(0, LISTED_SECRETS) };
}
