import { describeExit, type Exit } from './programs';
import type { TestReport, Totals } from './testReport';

export interface SuiteRun {
  readonly exit: Exit;
  /** Absent if the run ended before writing it. */
  readonly report?: TestReport;
}

export interface Verdict extends Totals {
  readonly ok: boolean;
  /** Why the suite fails, besides its failed tests. */
  readonly errors: readonly string[];
  /** The files that ran a second time. Only that try counts in the totals. */
  readonly retried: readonly string[];
}

/**
 * Runs a suite and judges it. `run` runs the given files, or all when given none. With `retries`, files with a
 * failed test run once more, unless something else went wrong too: a second try must not hide that.
 */
export async function judgeSuite(
  run: (files: readonly string[]) => Promise<SuiteRun>,
  retries: boolean,
): Promise<Verdict> {
  const first = completeReport(await run([]));
  const retried =
    retries && first.errors.length === 0 ? first.files.filter(hasFailed).map(({ file }) => file) : [];
  if (retried.length === 0) return verdictOf(first, retried);

  const second = completeReport(await run(retried));
  // A file keeps its failure unless the second try really ran it.
  const ranAgain = second.files.filter(
    ({ file, passed, failed }) => retried.includes(file) && passed + failed > 0,
  );
  const files = first.files.map((before) => ranAgain.find(({ file }) => file === before.file) ?? before);
  return verdictOf({ files, errors: second.errors }, retried);
}

/** The run's report, with an error for an exit that the report does not explain. */
function completeReport({ exit, report }: SuiteRun): TestReport {
  const ending = `the run ended with ${describeExit(exit)}`;
  if (!report) return { files: [], errors: [`${ending} and no report`] };
  const expected = report.errors.length > 0 || report.files.some(hasFailed) ? 1 : 0;
  return exit === expected ? report : { ...report, errors: [...report.errors, ending] };
}

function verdictOf({ files, errors }: TestReport, retried: readonly string[]): Verdict {
  const sum = (field: keyof Totals): number => files.reduce((total, file) => total + file[field], 0);
  const totals = { passed: sum('passed'), failed: sum('failed'), skipped: sum('skipped') };
  const ranNothing = totals.passed + totals.failed === 0 && errors.length === 0;
  const allErrors = ranNothing ? ['no test ran'] : errors;
  return { ...totals, ok: totals.failed === 0 && allErrors.length === 0, errors: allErrors, retried };
}

function hasFailed({ failed }: Totals): boolean {
  return failed > 0;
}
