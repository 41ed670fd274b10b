import { memoize } from '../../../engine/model/memoize';
import { sum } from '../../../engine/model/numbers';
import { promptLabel } from '../../../engine/model/prompts';
import type { FileReport, Report } from '../../../engine/model/report';
import { totalsOf } from '../../../engine/model/reportSummary';
import type { BudgetFigures, BudgetSecrets, BudgetState } from '../../../webview/budgetMessages';
import { isRefused, wantedTokens } from '../../services/liveFit/fit';
import type { Fit, FitStatus } from '../../services/liveFit/liveFit';
import { findingsOf } from '../../services/secretFindings';
import type { Settings } from '../../services/settings/parseSettings';
import type { State } from '../../services/state/storedState';
import { describeProgress } from '../../services/ui/wording';

const LARGEST_FILES = 8;
const LISTED_SECRETS = 50;

export function budgetState(
  status: FitStatus,
  settings: Settings,
  { task, mapOnly = false, prompts = [] }: Pick<State, 'task' | 'mapOnly' | 'prompts'>,
): BudgetState {
  const { fit, counting, slow, cancelled, progress, failure } = status;
  const { hint, figures, secrets } = fit ? summaryOf(fit) : {};
  const problems = [failure ?? fit?.problem?.message, ...settings.problems, ...new Set(fit?.notices)].filter(
    Boolean,
  );
  return {
    modelName: settings.model.name,
    window: settings.model.window,
    budget: settings.budget.tokens,
    budgetOrigin: settings.budget.origin,
    exact: settings.fit.tokenizer.exact,
    task,
    prompts: prompts.map((id) => promptLabel(id, settings.prompts)),
    mapOnly,
    counting,
    slow,
    cancelled,
    progress: progress && describeProgress(progress),
    hint,
    figures,
    secrets,
    problem: problems.length > 0 ? problems.join('\n') : undefined,
  };
}

/** Each passes over all files, and progress is posted several times a second. */
const summaryOf = memoize((fit: Fit): Pick<BudgetState, 'hint' | 'figures' | 'secrets'> => ({
  hint: taskHint(fit),
  figures: isRefused(fit) ? undefined : figuresOf(fit),
  secrets: secretsOf(fit.report),
}));

function figuresOf({ report, request, problem }: Fit): BudgetFigures {
  const { whole, cut, listed, folded, mapOnly, asAsked } = totalsOf(report);
  // Under a task the largest files may keep nothing, and say nothing of the pack.
  const byKept = request.settings.task !== undefined && !problem && cut + listed + folded > 0;
  const sizeOf = (file: FileReport): number => (byKept ? file.keptTokens : wantedTokens(file));
  const candidates = report.files.filter(
    (file) => !file.mapOnly && (file.keptTokens > 0 || !(byKept || file.asAsked)),
  );
  const largest = largestOf(candidates, sizeOf).map((file) => ({
    uri: file.uri,
    path: file.path,
    tokens: wantedTokens(file),
    keptTokens: file.keptTokens,
    asAsked: file.asAsked,
    why: file.deductions?.[0]?.why,
  }));
  return {
    packedTokens: report.tokens,
    selectedTokens: sum(report.files.map(wantedTokens)),
    whole,
    cut,
    listed,
    folded,
    mapOnly,
    asAsked,
    largest,
    byKept,
  };
}

/** In one pass: sorting 50,000 files would take much of the time that the extension host may be held. */
function largestOf(files: readonly FileReport[], sizeOf: (file: FileReport) => number): FileReport[] {
  let largest: FileReport[] = [];
  for (const file of files) {
    const last = largest[LARGEST_FILES - 1];
    if (last && sizeOf(file) <= sizeOf(last)) continue;
    largest = [...largest, file].sort((a, b) => sizeOf(b) - sizeOf(a)).slice(0, LARGEST_FILES);
  }
  return largest;
}

/** Says when a task would choose what stays, and is not doing so. */
function taskHint({ report, request, problem }: Fit): string | undefined {
  let [tokens, keptTokens, anyCut, anyDeducted] = [0, 0, false, false];
  for (const file of report.files) {
    if (file.mapOnly || file.asAsked) continue;
    tokens += file.tokens;
    keptTokens += file.keptTokens;
    anyCut ||= file.status !== 'whole';
    anyDeducted ||= file.deductions !== undefined;
  }
  if (problem || !anyCut) return undefined;
  if (request.settings.task !== undefined) {
    if (anyDeducted) return undefined;
    return 'The task matches nothing in the files that are cut. Try naming a function, a file or an error.';
  }
  const mostIsCut = keptTokens < tokens / 2;
  return mostIsCut
    ? 'Most of the selection is cut. Write a task, and what it needs is kept first.'
    : undefined;
}

function secretsOf(report: Report): BudgetSecrets | undefined {
  const findings = findingsOf(report);
  if (findings.length === 0) return undefined;
  const allowed = findings.filter((finding) => finding.allowed).length;
  return { redacted: findings.length - allowed, allowed, listed: findings.slice(0, LISTED_SECRETS) };
}
