// Every report here comes from a real run of Vitest, on a small project in a temporary folder.
import { existsSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../../scripts/paths';
import { exitOf } from '../../scripts/programs';
import { judgeSuite } from '../../scripts/testVerdict';
import { folderWith } from '../support/folders';

const PASSES = "test('passes', () => {});";
const FAILS = "test('fails', () => expect(1).toBe(2));";
/** The number of the run, from 1. */
const RUN = 'Number(process.env.RUN)';
const FLAKY = `test('fails once', () => expect(${RUN}).toBe(2));`;
const inRun = (run: number, code: string) => `if (${RUN} === ${run}) { ${code} }`;
const THROW = "throw new Error('Broken.');";

async function judge(files: Record<string, string>, { retries = true, setup = '' } = {}) {
  const folder = folderWith({
    ...files,
    'setup.mjs': `export default () => { ${setup} };`,
    'vitest.config.mjs': `export default { test: { globals: true, globalSetup: 'setup.mjs', maxWorkers: 1 } };`,
  });
  const reportFile = path.join(folder, 'report.json');
  const command = [
    path.join(ROOT, 'node_modules/vitest/vitest.mjs'),
    'run',
    `--reporter=${path.join(ROOT, 'scripts/testReport.ts')}`,
    `--outputFile=${reportFile}`,
  ];
  let runs = 0;
  const verdict = await judgeSuite(async (only) => {
    rmSync(reportFile, { force: true });
    const env = { ...process.env, RUN: String(++runs) };
    const exit = await exitOf(process.execPath, [...command, ...only], { cwd: folder, env, stdio: 'ignore' });
    return {
      exit,
      report: existsSync(reportFile) ? JSON.parse(readFileSync(reportFile, 'utf8')) : undefined,
    };
  }, retries);
  return { ...verdict, retried: verdict.retried.map((file) => path.basename(file)) };
}

test('a file that passes at its second try is named, and each test counts once', async () => {
  const verdict = await judge({
    // As in a UI file, the tests after a failure are skipped.
    'flaky.test.js': `${PASSES} ${FLAKY} describe('then', () => { beforeEach(({ skip }) => skip(${RUN} === 1)); ${PASSES} });`,
    'other.test.js': `${PASSES} test.skip('skipped', () => {});`,
  });
  expect(verdict).toEqual({
    ok: true,
    passed: 4,
    failed: 0,
    skipped: 1,
    errors: [],
    retried: ['flaky.test.js'],
  });
});

test('a file that fails twice fails the suite', async () => {
  expect(await judge({ 'a.test.js': PASSES + FAILS, 'b.test.js': FLAKY })).toMatchObject({
    ok: false,
    passed: 2,
    failed: 1,
    errors: [],
  });
});

test('there is no second try unless the suite asks for it', async () => {
  const verdict = await judge({ 'flaky.test.js': FLAKY }, { retries: false });
  expect(verdict).toMatchObject({ ok: false, failed: 1, retried: [] });
});

test.each([
  ['a file that does not load', THROW, 'other.test.js: Broken.'],
  ['a failed beforeAll', `beforeAll(() => { ${THROW} });`, 'other.test.js: Broken.'],
  [
    "a suite's failed afterAll",
    `describe('a', () => { afterAll(() => { ${THROW} }); ${PASSES} });`,
    'other.test.js: Broken.',
  ],
  ['a failed beforeEach', `beforeEach(() => { ${THROW} });`, 'other.test.js: beforeEach failed'],
  ['a failed afterEach', `afterEach(() => { ${THROW} });`, 'other.test.js: afterEach failed'],
  [
    'an unhandled rejection',
    "test('a', () => { Promise.reject(new Error('Broken.')); return new Promise(setImmediate); });",
    'Broken.',
  ],
  [
    "a worker's crash",
    "test('a', () => process.kill(process.pid, 'SIGKILL'));",
    expect.stringContaining('Worker'),
  ],
])('%s fails the suite, though a second try would pass', async (_, code, error) => {
  const verdict = await judge({ 'flaky.test.js': FLAKY, 'other.test.js': inRun(1, code) + PASSES });
  expect(verdict).toMatchObject({ ok: false, errors: [error], retried: [] });
});

test.each([
  ['fails', THROW, 'the run ended with exit code 1'],
  ['ends the process', 'process.exit(0);', 'the run ended with exit code 0 and no report'],
  ['crashes after the report', 'return () => process.exit(3);', 'the run ended with exit code 3'],
])('a global setup that %s fails the suite', async (_, code, error) => {
  const verdict = await judge({ 'flaky.test.js': FLAKY }, { setup: inRun(1, code) });
  expect(verdict).toMatchObject({ ok: false, errors: [error], retried: [] });
});

test("a second try that runs nothing keeps the first one's totals", async () => {
  const verdict = await judge({ 'flaky.test.js': PASSES + FLAKY }, { setup: inRun(2, THROW) });
  expect(verdict).toMatchObject({
    ok: false,
    passed: 1,
    failed: 1,
    errors: ['the run ended with exit code 1'],
  });
});

test('an error in the second try fails the suite, though its tests pass', async () => {
  const verdict = await judge({ 'flaky.test.js': FLAKY + inRun(2, `afterAll(() => { ${THROW} });`) });
  expect(verdict).toMatchObject({ ok: false, passed: 1, failed: 0, errors: ['flaky.test.js: Broken.'] });
});

test('a suite whose tests are all skipped fails', async () => {
  const verdict = await judge({ 'a.test.js': "test.skip('skipped', () => {});" });
  expect(verdict).toMatchObject({ ok: false, skipped: 1, errors: ['no test ran'] });
});
