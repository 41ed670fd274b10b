// `npm run test:host [-- FILTER…]`: runs the *.test.ts files of this folder inside a real extension host.
import * as esbuild from 'esbuild';
import { cpSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { stageExtension } from '../../../scripts/build/vsix';
import { chooseEditor } from '../../../scripts/editor/choice';
import { ROOT } from '../../../scripts/paths';
import { runScript } from '../../../scripts/runScript';
import type { TestReport } from '../../../scripts/testReport';
import { createTemporaryFolder, createWorkspace, removeFolder } from '../../support/files';
import { runInCodeServer, runInDesktopCode } from '../support/hostRunners';
import { writeUserSettings } from '../support/settings';
import { EVENTS_FILE, type HostEvent, TEST_LIST_FILE } from './support/hostEvents';

/** The longest wait for the next result: enough for a slow start and one test's own timeout. */
const SILENCE_LIMIT_MS = 150_000;

runScript(async () => {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { outputFile: { type: 'string' } },
  });
  const testFiles = findTests(positionals);
  const runner = chooseEditor() === 'code-server' ? runInCodeServer : runInDesktopCode;
  const home = createTemporaryFolder();
  process.on('exit', () => removeFolder(home));

  // The tests lie inside the extension, so that they share its instance of the `vscode` API.
  const extension = path.join(home, 'extension');
  const tests = path.join(extension, 'test');
  await stageExtension(extension);
  await bundleTests(testFiles, tests);
  const eventsFile = path.join(tests, EVENTS_FILE);
  writeFileSync(eventsFile, '');
  writeUserSettings(path.join(home, 'data'));
  const provider = path.join(import.meta.dirname, 'modelProvider');
  cpSync(provider, path.join(home, 'extensions', 'model-provider'), { recursive: true });

  // With a workspace file, a test can add a second root without restarting the extension host.
  const workspace = path.join(home, 'tests.code-workspace');
  writeFileSync(workspace, JSON.stringify({ folders: [{ path: createWorkspace(home) }] }));

  const run = { home, workspace, extension, testsEntry: path.join(tests, 'index.js') };
  const { passed, failed, skipped } = await runner(run, (ended) => printResults(eventsFile, ended));
  console.log(`\nIn the extension host: passed ${passed}, failed ${failed}, skipped ${skipped}`);
  if (values.outputFile) {
    const report: TestReport = {
      files: [{ file: import.meta.dirname, passed, failed, skipped }],
      errors: [],
    };
    writeFileSync(values.outputFile, JSON.stringify(report));
  }
  if (failed > 0) process.exitCode = 1;
  else if (passed === 0) throw new Error('No test ran.');
});

function findTests(filters: string[]) {
  const files = readdirSync(import.meta.dirname, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.test.ts'))
    .map((name) => path.relative(ROOT, path.join(import.meta.dirname, name)))
    .filter(
      (file) => filters.length === 0 || filters.some((filter) => file.includes(path.normalize(filter))),
    );
  if (files.length === 0) throw new Error(`No test file in test/editor/host matches "${filters.join(' ')}".`);
  return files;
}

async function bundleTests(testFiles: string[], outdir: string) {
  const { metafile } = await esbuild.build({
    absWorkingDir: ROOT,
    entryPoints: [path.join(import.meta.dirname, 'index.ts'), ...testFiles],
    outbase: import.meta.dirname,
    outdir,
    bundle: true,
    metafile: true,
    platform: 'node',
    // Packages load from the checkout: some, such as tiktoken, read files that lie beside them.
    packages: 'external',
  });
  const bundles = Object.keys(metafile.outputs).filter((file) => file.endsWith('.test.js'));
  writeFileSync(
    path.join(outdir, TEST_LIST_FILE),
    JSON.stringify(bundles.sort().map((file) => path.resolve(ROOT, file))),
  );
  symlinkSync(path.join(ROOT, 'node_modules'), path.join(outdir, 'node_modules'), 'junction');
}

/** Prints each result as the extension host writes it, and returns the totals. */
async function printResults(eventsFile: string, editorEnded: Promise<unknown>) {
  const totals = { passed: 0, failed: 0, skipped: 0 };
  let editorLog: string | undefined;
  void editorEnded.then((log) => (editorLog = String(log)));
  let printed = 0;
  let deadline = Date.now() + SILENCE_LIMIT_MS;
  for (;;) {
    for (const line of readFileSync(eventsFile, 'utf8').split('\n').slice(printed, -1)) {
      const event: HostEvent = JSON.parse(line);
      if (event.type === 'end') return totals;
      totals[event.type]++;
      console.log(`  ${{ passed: '✓', failed: '✗', skipped: '-' }[event.type]} ${event.title}`);
      if (event.type === 'failed') console.log(event.error.replace(/^/gm, '      '));
      printed++;
      deadline = Date.now() + SILENCE_LIMIT_MS;
    }
    if (editorLog !== undefined) throw new Error(`The editor ended before the tests did:\n${editorLog}`);
    if (Date.now() > deadline)
      throw new Error(`The extension host sent no result for ${SILENCE_LIMIT_MS / 1000} s.`);
    await setTimeout(100);
  }
}
