// The extension in a real editor, with its views in sight. probes/editor.ts is the side in the extension host.
import * as esbuild from 'esbuild';
import { existsSync, mkdtempSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { stageExtension, writeVsix } from '../../../scripts/build/vsix';
import { runInCodeServer } from '../../editor/support/hostRunners';
import { writeUserSettings } from '../../editor/support/settings';
import { writeProject } from './corpus';
import { duration, mebibytes, median, ratio, type Row, times } from './figures';
import type { Bench } from './main';
import { packer } from './packing';
import type { Job, Measured, Memory, Step } from './probes/editor';

const MOST_BLOCKED_MS = 50;
const MOST_GROWTH = 1.1;
const MOST_BYTES = 500e6;
const ROUNDS = 3;

/** Times in turn, for the same files. */
interface Round {
  commandLine: number;
  first: number;
  afterRest: number;
  afterReload: number;
}

export async function* inEditor({ scratch, runs, texts }: Bench): AsyncGenerator<Row> {
  const folder = join(scratch, 'editor');
  const [edited] = writeProject(folder, texts(), 50_000);
  const newHome = () => mkdtempSync(join(scratch, 'home-'));
  const extension = await stage(join(scratch, 'extension'));
  const job = { folder, edited, runs };
  const rounds: Round[] = [];
  while (rounds.length < Math.min(runs, ROUNDS)) {
    const commandLine = packer(scratch, folder, 128_000, 'cold')().ms;
    const [cold, warm] = [newHome(), newHome()];
    const first = await measure(cold, extension, { ...job, upTo: 'rest' });
    // A window under test stores no selection, so a reload is a new window that is given the folder and the cache.
    renameSync(join(cold, 'cache'), join(warm, 'cache'));
    const second = await measure(warm, extension, { ...job, upTo: 'count' });
    rounds.push({
      commandLine,
      first: timeOf(first, 'The first count'),
      afterRest: timeOf(first, 'Typing once the idle worker has ended'),
      afterReload: timeOf(second, 'The first count'),
    });
  }
  yield* rowsOf(await measure(newHome(), extension, job), rounds);

  const vsix = join(scratch, 'context-fit.vsix');
  // vsce lists the files, which would break the table.
  const { log } = console;
  console.log = () => undefined;
  await writeVsix(vsix).finally(() => (console.log = log));
  const megabytes = statSync(vsix).size / 1e6;
  const ours = `${megabytes.toFixed(1)} MB`;
  yield { work: 'The VSIX', ours, peer: '', result: '', target: '12 MB', met: megabytes < 12 };
}

function timeOf({ steps }: Measured, work: string) {
  return steps.find((step) => step.work === work)!.ms;
}

function* rowsOf(measured: Measured, rounds: readonly Round[]): Generator<Row> {
  const { steps, loadedAtStart, memory } = measured;
  yield* steps.map(stepRow);
  const all = (field: keyof Round) => rounds.map((round) => round[field]);
  yield shareRow('The first count', all('first'), 'The command line', all('commandLine'), 1.3);
  yield shareRow('Counts after a reload', all('afterReload'), 'The first count', all('first'), 0.15);
  yield shareRow(
    'Counts once the idle worker has ended',
    all('afterRest'),
    'The first count',
    all('first'),
    0.15,
  );
  yield shareRow(
    'The same with a task',
    [timeOf(measured, 'Typing with a task once the idle worker has ended')],
    'The first count, with none',
    [timeOf(measured, 'The first count')],
  );
  yield {
    work: 'Workers and bundles that activation loads',
    ours: loadedAtStart.join(', '),
    peer: '',
    result: '',
    target: 'extension.js alone',
    met: loadedAtStart.join() === 'extension.js',
  };
  const { unused, atRest, early, late, refits, idle } = memory!;
  yield {
    ...memoryRow('Memory after the first count', atRest),
    target: '500 MB',
    met: total(atRest) <= MOST_BYTES,
  };
  yield {
    ...memoryRow(`Memory after 1,000 edits with a task (${refits} refits)`, late),
    result: `${(total(late) / total(early)).toFixed(2)}× that after 200`,
    target: `${MOST_GROWTH}×, 500 MB`,
    met: total(late) / total(early) <= MOST_GROWTH && total(late) <= MOST_BYTES,
  };
  yield {
    ...memoryRow('Memory once the idle worker has ended', idle),
    peer: `Unused: ${mebibytes(total(unused))}`,
  };
}

const total = ({ host, worker }: Memory) => host + worker;

function memoryRow(work: string, memory: Memory): Row {
  return {
    work,
    ours: mebibytes(total(memory)),
    peer: `The host alone: ${mebibytes(memory.host)}`,
    result: '',
    target: '',
  };
}

function shareRow(work: string, ms: number[], peer: string, peerMs: number[], most?: number): Row {
  return {
    work,
    ours: duration(median(ms)),
    peer: `${peer}: ${duration(median(peerMs))}`,
    result: times(ratio(ms, peerMs)),
    target: most === undefined ? '' : `${most}×`,
    met: most === undefined ? undefined : ratio(ms, peerMs) <= most,
  };
}

function stepRow({ work, ms, blockedMs, busyMs, mostMs }: Step): Row {
  const mayBlock = work === 'Activation' ? Infinity : MOST_BLOCKED_MS;
  return {
    work,
    ours: duration(ms),
    peer: '',
    result: `Blocked ${duration(blockedMs)}, ${duration(busyMs)} on the CPU`,
    target: [mostMs && duration(mostMs), mayBlock < Infinity && `blocked ${duration(mayBlock)}`]
      .filter(Boolean)
      .join(', '),
    met: ms <= (mostMs ?? Infinity) && blockedMs <= mayBlock,
  };
}

/** Once for all windows, since another copy would have a cache of its own. */
async function stage(extension: string) {
  await stageExtension(extension);
  // The probe activates it, to time that.
  const manifest = JSON.parse(readFileSync(join(extension, 'package.json'), 'utf8'));
  writeFileSync(join(extension, 'package.json'), JSON.stringify({ ...manifest, activationEvents: [] }));
  return extension;
}

async function measure(home: string, extension: string, job: Job): Promise<Measured> {
  const [testsEntry, answer] = [join(extension, 'probe.js'), join(home, 'answer.json')];
  await esbuild.build({
    entryPoints: [join(import.meta.dirname, 'probes/editor.ts')],
    outfile: testsEntry,
    bundle: true,
    platform: 'node',
    external: ['vscode'],
    define: { JOB: JSON.stringify(job), ANSWER: JSON.stringify(answer) },
  });
  // The git extension shares the event loop, and would list 50,000 untracked files on it.
  writeUserSettings(join(home, 'data'), { 'git.enabled': false, 'contextFit.budget.tokens': 128_000 });
  const workspace = join(home, 'bench.code-workspace');
  writeFileSync(workspace, JSON.stringify({ folders: [{ path: job.folder }] }));

  return runInCodeServer({ home, workspace, extension, testsEntry }, async (ended) => {
    let lastWords: unknown;
    void ended.then((words) => (lastWords = String(words)));
    for (const deadline = Date.now() + 30 * 60_000; !existsSync(answer); await setTimeout(500)) {
      if (lastWords !== undefined || Date.now() > deadline)
        throw new Error(`The editor gave no figures. ${lastWords ?? ''}`);
    }
    const measured = JSON.parse(readFileSync(answer, 'utf8'));
    if (measured.error) throw new Error(measured.error);
    return measured;
  });
}
