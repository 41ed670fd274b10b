// `npm test [STEP…]`: every check and every test suite but the optional ones. A failure does not stop the other steps.
import { closeSync, existsSync, mkdtempSync, openSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { chooseEditor } from './editor/choice';
import { ensureChromium, ensureCodeServer, ensureLlamaServer, ensureWindowsNode } from './install';
import { ROOT } from './paths';
import { type Exit, exitOf, findProgram, MissingToolError } from './programs';
import { runScript } from './runScript';
import type { TestReport } from './testReport';
import { judgeSuite, type SuiteRun } from './testVerdict';

interface Suite {
  /** A script in package.json. */
  readonly script: string;
  /** The flags, besides `--outputFile`, that make it write a `TestReport`. */
  readonly reportFlags: readonly string[];
  readonly installTools?: () => Promise<unknown>;
  /** A file with a failed test runs once more, and the summary names it. */
  readonly retries?: true;
  /** It runs only when it is named. */
  readonly isOptional?: true;
}

interface Outcome {
  readonly script: string;
  readonly status: 'ok' | 'FAILED' | 'skipped';
  readonly notes: readonly string[];
  readonly passed?: number;
  readonly failed?: number;
}

/** Scripts in package.json that run side by side, before the suites. None reads what another writes. */
const CHECKS = ['check:format', 'check:lint', 'check:types', 'check:layers', 'check:unused', 'build'];

const VITEST_REPORT = ['--reporter=default', '--reporter=./scripts/testReport.ts'];

const SUITES: readonly Suite[] = [
  { script: 'test:unit', reportFlags: VITEST_REPORT },
  { script: 'test:install', reportFlags: VITEST_REPORT },
  { script: 'test:models', reportFlags: VITEST_REPORT, installTools: ensureLlamaServer },
  { script: 'test:host', reportFlags: [], installTools: installHostTools },
  // The workbench now and then drops a click or a key.
  { script: 'test:ui', reportFlags: VITEST_REPORT, installTools: installUiTools, retries: true },
  { script: 'test:windows', reportFlags: VITEST_REPORT, installTools: ensureWindowsNode, isOptional: true },
];

runScript(async () => {
  const selected = selectScripts(process.argv.slice(2));
  const scratch = mkdtempSync(path.join(tmpdir(), 'context-fit-reports-'));
  process.on('exit', () => rmSync(scratch, { recursive: true }));

  const checks = CHECKS.filter((script) => selected.includes(script));
  if (checks.length > 0) console.log(`Running ${checks.join(', ')}`);
  const outcomes = await Promise.all(
    checks.map((script, index) => runCheck(script, path.join(scratch, `${index}.log`))),
  );
  for (const suite of SUITES.filter(({ script }) => selected.includes(script))) {
    outcomes.push(await runSuite(suite, path.join(scratch, 'report.json')));
  }
  printSummary(outcomes);
  if (outcomes.some(({ status }) => status === 'FAILED')) process.exitCode = 1;
});

/** A word names a script, or either half of one: `check`, `unit`, `test:ui`. */
function selectScripts(words: readonly string[]): string[] {
  const all = [...CHECKS, ...SUITES.map(({ script }) => script)];
  const optional = SUITES.filter(({ isOptional }) => isOptional).map(({ script }) => script);
  if (words.length === 0) return all.filter((script) => !optional.includes(script));
  const selected = words.flatMap((word) => {
    const matches = all.filter((script) =>
      [script, ...script.split(':').slice(optional.includes(script) ? 1 : 0)].includes(word),
    );
    if (matches.length === 0) throw new Error(`No step matches "${word}". The steps: ${all.join(', ')}.`);
    return matches;
  });
  // These run the command line and the worker from dist/.
  return selected.includes('test:unit') || selected.includes('test:windows')
    ? [...selected, 'build']
    : selected;
}

/** Prints the check's output when it has ended, so that it does not mix with another's. */
async function runCheck(script: string, logFile: string): Promise<Outcome> {
  const started = Date.now();
  const log = openSync(logFile, 'w');
  const exit = await runNpm([script], log).finally(() => closeSync(log));
  process.stdout.write(`\n── ${script} ──\n${readFileSync(logFile, 'utf8')}`);
  return { script, status: exit === 0 ? 'ok' : 'FAILED', notes: [secondsSince(started)] };
}

async function runSuite(suite: Suite, reportFile: string): Promise<Outcome> {
  const { script, reportFlags, installTools, retries = false } = suite;
  console.log(`\n── ${script} ──`);
  const started = Date.now();
  try {
    await installTools?.();
  } catch (error) {
    const status = error instanceof MissingToolError && !process.env.CI ? 'skipped' : 'FAILED';
    return { script, status, notes: [error instanceof Error ? error.message : String(error)] };
  }

  async function run(files: readonly string[]): Promise<SuiteRun> {
    rmSync(reportFile, { force: true });
    const exit = await runNpm([script, '--', ...files, ...reportFlags, `--outputFile=${reportFile}`]);
    if (!existsSync(reportFile)) return { exit };
    return { exit, report: JSON.parse(readFileSync(reportFile, 'utf8')) as TestReport };
  }
  const { ok, passed, failed, skipped, errors, retried } = await judgeSuite(run, retries);
  const notes = [secondsSince(started), `${passed + failed} tests`];
  if (skipped > 0) notes.push(`${skipped} more not run`);
  if (retried.length > 0) notes.push(`second try of ${retried.map((file) => path.basename(file)).join(' ')}`);
  if (errors[0] !== undefined) notes.push(errors[0]);
  if (errors.length > 1) notes.push(`and ${errors.length - 1} more`);
  return { script, status: ok ? 'ok' : 'FAILED', notes, passed, failed };
}

/** `output` is a file descriptor, or else this terminal. */
function runNpm(args: string[], output?: number): Promise<Exit> {
  const npm = findProgram('npm');
  if (!npm) throw new Error('npm is not on PATH.');
  const stdio = ['inherit', output ?? 'inherit', output ?? 'inherit'] as const;
  return exitOf(npm, ['run', '--silent', ...args], { cwd: ROOT, stdio: [...stdio] });
}

async function installHostTools(): Promise<void> {
  if (chooseEditor() === 'code-server') await installBrowserEditor();
}

async function installUiTools(): Promise<void> {
  await installBrowserEditor();
  await ensureLlamaServer();
}

async function installBrowserEditor(): Promise<void> {
  await ensureCodeServer();
  await ensureChromium();
}

function secondsSince(started: number): string {
  return `${Math.round((Date.now() - started) / 1000)} s`;
}

function printSummary(outcomes: readonly Outcome[]): void {
  console.log();
  const totals = { passed: 0, failed: 0 };
  for (const { script, status, notes, passed = 0, failed = 0 } of outcomes) {
    console.log(`${script.padEnd(14)}${status.padEnd(9)}${notes.join(', ')}`);
    totals.passed += passed;
    // A step that fails without a failed test counts as one failure, so that the total never reads clean.
    totals.failed += Math.max(failed, status === 'FAILED' ? 1 : 0);
  }
  console.log(`\n${totals.passed} passed, ${totals.failed} failed`);
}
