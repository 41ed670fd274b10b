import { setImmediate } from 'node:timers/promises';
import { promptLabel } from '../../../engine/model/prompts';
import type { FileReport, Report } from '../../../engine/model/report';
import { describeTaskSecrets, totalsOf } from '../../../engine/model/reportSummary';
import type { BudgetFigures, BudgetSecrets, BudgetState } from '../../../webview/budgetMessages';
import { type Fit, nothingWasRead, requestedTokens } from '../../services/liveFit/fit';
import type { FitStatus } from '../../services/liveFit/liveFit';
import { findingsOf } from '../../services/secretFindings';
import type { Settings } from '../../services/settings/parseSettings';
import type { State } from '../../services/state/storedState';
import { describeProgress, percentOf } from '../../services/ui/wording';

const LARGEST_FILES = 8;
const LISTED_SECRETS = 50;

/** The part of the view's state that depends on the fit alone. */
export type FitSummary = Pick<BudgetState, 'hint' | 'figures' | 'secrets'>;

export function budgetState(
  status: FitStatus,
  settings: Settings,
  { task, mapOnly = false, prompts = [] }: Pick<State, 'task' | 'mapOnly' | 'prompts'>,
  summary?: FitSummary,
): BudgetState {
  const { fit, counting, slow, cancelled, progress, failure } = status;
  const problems = [
    failure ?? fit?.problem?.message,
    ...settings.problems,
    ...new Set(fit?.notices),
    ...(fit ? describeTaskSecrets(fit.report) : []),
  ].filter(Boolean);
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
    percent: progress && percentOf(progress),
    ...summary,
    problem: problems.length > 0 ? problems.join('\n') : undefined,
  };
}

/** Each part passes over all files, so the event loop gets a turn between them. */
export async function summaryOf(fit: Fit): Promise<FitSummary> {
  const hint = taskHint(fit);
  await setImmediate();
  const secrets = secretsOf(fit.report);
  await setImmediate();
  return { hint, secrets, figures: nothingWasRead(fit) ? undefined : await figuresOf(fit) };
}

async function figuresOf({ report, request, problem }: Fit): Promise<BudgetFigures> {
  const totals = totalsOf(report);
  const selectedTokens = report.files.reduce((total, file) => total + requestedTokens(file), 0);
  await setImmediate();
  // With a task, the largest files may keep nothing, so the list shows the files that keep the most.
  const byKept =
    request.settings.task !== undefined && !problem && totals.cut + totals.listed + totals.folded > 0;
  const sizeOf = (file: FileReport): number => (byKept ? file.keptTokens : requestedTokens(file));
  const isCandidate = (file: FileReport): boolean =>
    !file.mapOnly && (file.keptTokens > 0 || !(byKept || file.asAsked));
  const largest = largestOf(report.files, isCandidate, sizeOf).map((file) => ({
    uri: file.uri,
    path: file.path,
    tokens: requestedTokens(file),
    keptTokens: file.keptTokens,
    asAsked: file.asAsked,
    why: file.deductions?.[0]?.why,
  }));
  return { ...totals, packedTokens: report.tokens, selectedTokens, largest, byKept };
}

/** In one pass, because sorting 50,000 files would block the extension host too long. */
function largestOf(
  files: readonly FileReport[],
  isCandidate: (file: FileReport) => boolean,
  sizeOf: (file: FileReport) => number,
): FileReport[] {
  let largest: FileReport[] = [];
  for (const file of files) {
    const last = largest[LARGEST_FILES - 1];
    if (!isCandidate(file) || (last && sizeOf(file) <= sizeOf(last))) continue;
    largest = [...largest, file].sort((a, b) => sizeOf(b) - sizeOf(a)).slice(0, LARGEST_FILES);
  }
  return largest;
}

/** Advice for when files are cut and there is no task, or the task matches nothing in them. */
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
