// Runs inside the extension host, which calls `run`, and does what a user does with a large selection.
import { renameSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import * as vscode from 'vscode';
import { sum } from '../../../../src/engine/model/numbers';
import type { UnderTest } from '../../../../src/extension';
import type { TreeNode } from '../../../../src/vscode/features/filesView/treeModel';
import { median } from '../figures';
import { otherTask, TASK } from '../tasks';
import { timed, type Timed } from './eventLoop';

export interface Job {
  folder: string;
  /** The first file in the tree. */
  edited: string;
  runs: number;
  /** `count` ends after the first count, and `rest` after some more by new workers. */
  upTo?: 'count' | 'rest';
}

export interface Step extends Timed {
  work: string;
  mostMs?: number;
}

/** In bytes. */
export interface Memory {
  /** All that is resident. */
  host: number;
  /** What its process has besides. The pages of Node's own program are the host's too. */
  worker: number;
}

export interface Measured {
  steps: Step[];
  loadedAtStart: string[];
  memory?: Record<'unused' | 'atRest' | 'early' | 'late' | 'idle', Memory> & { refits: number };
}

declare const JOB: Job;
declare const ANSWER: string;

const KEYSTROKE_MS = 80;
/** Each folder has one file whose number ends in an odd digit and 9. */
const PATTERNS = [
  ['A pattern that matches all 50,000', '**/*'],
  ['One that picks 1,900 by name', 'package{0,1,2,3}/**, !file*[13579]9.*'],
  ['One that picks 47,500 by name', '**/*, !file*[13579]9.*'],
];

const extension = vscode.extensions.getExtension<UnderTest>('context-fit.context-fit')!;
const edited = vscode.Uri.file(JOB.edited);
const command = vscode.commands.executeCommand;
const steps: Step[] = [];
/** The rows as the editor was last given them, by URI. */
const drawn = new Map<string, TreeNode>();

export async function run() {
  const answer = await measure().catch((error: Error) => ({
    error: `${error.stack}\n${JSON.stringify(steps)}`,
  }));
  writeFileSync(`${ANSWER}.part`, JSON.stringify(answer));
  renameSync(`${ANSWER}.part`, ANSWER);
}

async function measure(): Promise<Measured> {
  await vscode.window.showTextDocument(edited, { preview: false });
  // The editor is still starting.
  await setTimeout(10_000);
  const loadedAtStart = await activate();
  const { live, files, worker } = extension.exports;
  const getTreeItem = files.getTreeItem.bind(files);
  files.getTreeItem = (node) => (drawn.set(node.uri, node), getTreeItem(node));
  await command('workbench.view.extension.contextFit');
  await setTimeout(3_000);
  const unused = await memory();

  const type = () => changing('tokens', () => press('total = weigh(item)\n'));
  const firstCount = timed(
    () => new Promise<void>((done) => live.onDidChange(({ fit }) => fit && done())),
    settle,
    !JOB.upTo,
  );
  const add = () => command('contextFit.add', vscode.Uri.file(JOB.folder));
  // A count that is compared with another is left undisturbed.
  if (JOB.upTo) await add();
  else {
    const settled = () => undefined;
    await step(
      'Adding a folder of 50,000 files, until rows show',
      () => add().then(() => until(() => drawn.size > 0)),
      { settled },
    );
    await step('Opening two folders meanwhile', expandFirst, { settled });
  }
  steps.push({ work: 'The first count', ...(await firstCount) });

  const { runs, upTo } = JOB;
  if (upTo === 'rest') {
    await expandFirst();
    // One start is over in a second or two, so a passing load on the machine can spoil it.
    const rest = () =>
      quiet()
        .then(() => worker.rest())
        .then(quiet);
    await rest();
    // A new worker checks the files after some seconds.
    const settled = () => setTimeout(5_000).then(rest);
    await step('Typing once the idle worker has ended', type, { runs: 3, settled });
  }
  if (upTo) return { steps, loadedAtStart };

  await quiet();
  const atRest = await memory();
  await step('Typing, until the row has its count', type, { runs: runs * 3, mostMs: 500 });
  let ticked = true;
  const tick = () => files['tick'](row(), (ticked = !ticked));
  await step('Ticking a row', () => changing('kind', tick), { runs: runs * 2 });
  const pin = () => command(row().pinned ? 'contextFit.unpin' : 'contextFit.pin', row());
  await step('Pinning a row', () => changing('pinned', pin), { runs: runs * 2 });
  await step('Copy', () => command('contextFit.copy'), { runs });
  await step('Preview', () => command('contextFit.preview'));
  await command('workbench.action.closeActiveEditor');
  await step('Setting a task', () => command('contextFit.setTask', TASK).then(counted));
  let turn = 0;
  await step('Changing the task', () => command('contextFit.setTask', otherTask(turn++)).then(counted), {
    runs,
    mostMs: 1_000,
  });
  await step('Typing with a task', type, { runs: runs * 3, mostMs: 500 });

  let refits = 0;
  const listener = live.onDidChange(({ counting }) => counting || refits++);
  const samples: Promise<Memory>[] = [];
  await step('1,000 keystrokes with a task', async () => {
    for (let keys = 0; keys < 1_000; keys++) {
      await Promise.all([press(keys % 8 ? 'x' : '\n'), setTimeout(KEYSTROKE_MS)]);
      if (keys % 10 === 9) samples.push(memory());
    }
  });
  listener.dispose();

  // As its timer does after some minutes.
  await worker.rest();
  await setTimeout(5_000);
  const idle = await memory();
  await step('Typing with a task once the idle worker has ended', type);

  for (const [work, globs] of PATTERNS) {
    await command('contextFit.clear');
    await settle();
    drawn.clear();
    await step(work, () => command('contextFit.addGlob', globs).then(counted));
    await expandFirst();
    await step('Typing in one of those', type, { runs, mostMs: 500 });
    // The last waits for the garbage collection that the ticks have put off.
    let ticks = 0;
    const settled = () => settle().then(() => setTimeout(++ticks === runs * 2 ? 4_000 : 0));
    await step('Ticking one of those', () => changing('kind', tick), { runs: runs * 2, settled });
  }

  const resident = await Promise.all(samples);
  const [early, late] = [resident.slice(10, 30), resident.slice(-20)].map((some) => ({
    host: median(some.map(({ host }) => host)),
    worker: median(some.map(({ worker }) => worker)),
  }));
  return { steps, loadedAtStart, memory: { unused, atRest, early, late, refits, idle } };
}

/** Gives what it loaded. */
async function activate() {
  if (extension.isActive) throw new Error('The extension was active before it could be timed.');
  await step('Activation', () => extension.activate(), { mostMs: 100, settled: () => setTimeout(1_000) });
  const bundles = Object.keys(require.cache).filter((path) =>
    path.startsWith(`${extension.extensionPath}/dist`),
  );
  return [
    ...bundles.map((path) => basename(path)),
    ...(extension.exports.worker.isRunning ? ['a worker'] : []),
  ];
}

/** The median time, and the longest block of any run. */
async function step(
  work: string,
  act: () => unknown,
  { runs = 1, mostMs, settled = settle }: { runs?: number; mostMs?: number; settled?: () => unknown } = {},
) {
  const all: Timed[] = [];
  while (all.length < runs) all.push(await timed(act, settled, !JOB.upTo));
  const most = (field: keyof Timed) => Math.max(...all.map((one) => one[field]));
  const ms = median(all.map((one) => one.ms));
  steps.push({ work, mostMs, ms, blockedMs: most('blockedMs'), busyMs: most('busyMs') });
}

/** By the keyboard, down to the edited file. */
async function expandFirst() {
  await until(async () => {
    // Keys are lost on rows that are not there yet. On an open folder, this one moves to its first row.
    for (const key of ['contextFit.files.focus', 'list.focusFirst', ...Array(3).fill('list.expand')]) {
      await command(key);
    }
    return row();
  });
}

function press(text: string) {
  const edit = new vscode.WorkspaceEdit();
  edit.insert(edited, new vscode.Position(0, 0), text);
  return vscode.workspace.applyEdit(edit);
}

const row = () => drawn.get(`${edited}`) as TreeNode & { tokens?: number; pinned?: boolean };

/** Acts, and waits until the editor has the row anew with another value. */
async function changing(field: 'tokens' | 'kind' | 'pinned', act: () => unknown) {
  const before = row()[field];
  await act();
  await until(() => row()[field] !== before);
}

const counted = () => until(() => !extension.exports.live.status.counting);

async function settle() {
  await setTimeout(300);
  await counted();
  await setTimeout(500);
}

/** Linux tells these things of a process in files. */
async function aboutWorker(file: string) {
  const { pid, isRunning } = extension.exports.worker;
  if (isRunning && pid === undefined) throw new Error('The worker is no process.');
  return isRunning ? readFile(`/proc/${pid}/${file}`, 'utf8') : '';
}

async function memory(): Promise<Memory> {
  const own = [...(await aboutWorker('smaps_rollup')).matchAll(/^Private_\w+: +(\d+) kB/gm)];
  return { host: process.memoryUsage.rss(), worker: sum(own.map(([, size]) => Number(size) * 1024)) };
}

/** Until both have nearly stopped computing, as when the worker has written the cache. */
async function quiet() {
  const computedMs = async () =>
    process.cpuUsage().user / 1e3 + parseInt(`0${await aboutWorker('schedstat')}`) / 1e6;
  await until(async () => {
    const before = await computedMs();
    await setTimeout(2_000);
    return (await computedMs()) - before < 200;
  });
}

async function until(isDone: () => unknown) {
  for (const deadline = Date.now() + 120_000; !(await isDone()); await setTimeout(5)) {
    if (Date.now() > deadline) throw new Error(`After "${steps.at(-1)?.work}", never: ${isDone}`);
  }
}
