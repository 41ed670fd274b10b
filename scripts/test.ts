// `npm test`: every check and every test suite. A failure does not stop the steps after it.
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { chooseEditor } from './editor/choice';
import { ensureChromium, ensureCodeServer, ensureLlamaServer } from './install';
import { ROOT } from './paths';
import { findProgram, MissingToolError, runProgram } from './programs';
import { runScript } from './runScript';

interface Step {
  /** A script in package.json. */
  readonly script: string;
  /** For a test suite: the flags, besides `--outputFile`, that make it write its totals as JSON. */
  readonly reportFlags?: readonly string[];
  readonly installTools?: () => Promise<unknown>;
  /** A file that fails runs once more, and the summary names it. */
  readonly triesTwice?: true;
}

interface Outcome {
  readonly script: string;
  readonly status: 'ok' | 'FAILED' | 'skipped';
  readonly note: string;
  readonly tests?: TestReport;
}

interface TestReport {
  readonly numPassedTests: number;
  readonly numFailedTests: number;
  readonly numPendingTests: number;
  readonly testResults?: readonly FileResult[];
}

interface FileResult {
  readonly name: string;
  readonly status: string;
  readonly assertionResults: readonly { readonly status: string }[];
}

const VITEST_REPORT = ['--reporter=default', '--reporter=json'];

const STEPS: readonly Step[] = [
  { script: 'check:format' },
  { script: 'check:lint' },
  { script: 'check:types' },
  { script: 'check:layers' },
  { script: 'check:unused' },
  { script: 'build' },
  { script: 'test:unit', reportFlags: VITEST_REPORT },
  { script: 'test:install', reportFlags: VITEST_REPORT },
  { script: 'test:models', reportFlags: VITEST_REPORT, installTools: ensureLlamaServer },
  { script: 'test:host', reportFlags: [], installTools: installHostTools },
  // The workbench now and then drops a click or a key.
  { script: 'test:ui', reportFlags: VITEST_REPORT, installTools: installUiTools, triesTwice: true },
];

runScript(async () => {
  const steps = selectSteps(process.argv.slice(2));
  const reports = mkdtempSync(path.join(tmpdir(), 'context-fit-reports-'));
  process.on('exit', () => rmSync(reports, { recursive: true }));
  const outcomes: Outcome[] = [];
  for (const [index, step] of steps.entries()) {
    outcomes.push(await runStep(step, path.join(reports, `${index}.json`)));
  }
  printSummary(outcomes);
  if (outcomes.some(({ status }) => status === 'FAILED')) process.exitCode = 1;
});

function selectSteps(words: readonly string[]): readonly Step[] {
  const matches = (step: Step, word: string): boolean =>
    [step.script, ...step.script.split(':')].includes(word);
  const unknown = words.find((word) => !STEPS.some((step) => matches(step, word)));
  if (unknown !== undefined) {
    throw new Error(
      `No step matches "${unknown}". The steps: ${STEPS.map((step) => step.script).join(', ')}.`,
    );
  }
  return STEPS.filter((step) => words.length === 0 || words.some((word) => matches(step, word)));
}

async function runStep(step: Step, reportFile: string): Promise<Outcome> {
  const { script, reportFlags, installTools } = step;
  console.log(`\n── ${script} ──`);
  const started = Date.now();
  try {
    await installTools?.();
  } catch (error) {
    const status = error instanceof MissingToolError && !process.env.CI ? 'skipped' : 'FAILED';
    return { script, status, note: error instanceof Error ? error.message : String(error) };
  }

  let { succeeded, tests } = await runOnce(step, reportFile);
  const failed = step.triesTwice
    ? (tests?.testResults?.filter(({ status }) => status === 'failed') ?? [])
    : [];
  if (tests && failed.length > 0) {
    const again = await runOnce(
      step,
      `${reportFile}.again`,
      failed.map(({ name }) => name),
    );
    const passedBefore = failed
      .flatMap((file) => file.assertionResults)
      .filter(({ status }) => status === 'passed');
    const others = tests.numPassedTests - passedBefore.length;
    succeeded = again.succeeded;
    tests = again.tests && { ...again.tests, numPassedTests: others + again.tests.numPassedTests };
  }
  const notes = [`${Math.round((Date.now() - started) / 1000)} s`];
  if (tests) notes.push(`${tests.numPassedTests + tests.numFailedTests} tests`);
  if (tests?.numPendingTests) notes.push(`${tests.numPendingTests} more not run`);
  if (failed.length > 0)
    notes.push(`second try of ${failed.map(({ name }) => path.basename(name)).join(' ')}`);
  const ranNothing = reportFlags !== undefined && !tests?.numPassedTests;
  return { script, status: succeeded && !ranNothing ? 'ok' : 'FAILED', note: notes.join(', '), tests };
}

async function runOnce(
  { script, reportFlags }: Step,
  reportFile: string,
  files: readonly string[] = [],
): Promise<{ succeeded: boolean; tests?: TestReport }> {
  const flags = reportFlags ? ['--', ...files, ...reportFlags, `--outputFile=${reportFile}`] : [];
  const succeeded = await runNpm(['run', '--silent', script, ...flags]);
  if (!existsSync(reportFile)) return { succeeded };
  return { succeeded, tests: JSON.parse(readFileSync(reportFile, 'utf8')) as TestReport };
}

function runNpm(args: string[]): Promise<boolean> {
  const npm = findProgram('npm');
  if (!npm) throw new Error('npm is not on PATH.');
  return runProgram(npm, args, { cwd: ROOT }).then(
    () => true,
    () => false,
  );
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

function printSummary(outcomes: readonly Outcome[]): void {
  console.log();
  let passed = 0;
  let failed = 0;
  for (const { script, status, note, tests } of outcomes) {
    console.log(`${script.padEnd(14)}${status.padEnd(9)}${note}`);
    passed += tests?.numPassedTests ?? 0;
    // A step that fails without a failed test counts as one failure, so that the total never reads clean.
    failed += Math.max(tests?.numFailedTests ?? 0, status === 'FAILED' ? 1 : 0);
  }
  console.log(`\n${passed} passed, ${failed} failed`);
}
