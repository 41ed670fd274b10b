import { rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { grouped, sum } from '../../../src/engine/model/numbers';
import { textsOf, writeProject } from './corpus';
import { duration, inTurns, mebibytes, median, ratio, type Row, times } from './figures';
import type { Bench } from './main';
import type { Refitting } from './probes/refit';
import { DIST, ensureRepomix, measured, probe } from './processes';
import { otherTask, TASK } from './tasks';

const LARGE_REPOSITORY_BYTES = 5_000_000;

/** Shares of the figures of Repomix with no cache. The other repositories have no targets. */
const TARGETS: Record<string, { time: number; memory?: number; withTask?: number; warm?: number }> = {
  django: { time: 0.55, withTask: 0.65, warm: 0.2 },
  sqlalchemy: { time: 0.6, memory: 0.7, withTask: 1 },
  express: { time: 0.4 },
};

type Runs = ReturnType<typeof measured>[];

/** With an empty cache, which the run writes, or with the one that the last run left. */
export const packer =
  (scratch: string, folder: string, budget: number, cache: 'cold' | 'warm', ...flags: string[]) =>
  () => {
    const home = join(scratch, 'cache');
    if (cache === 'cold') rmSync(home, { recursive: true, force: true });
    const args = [join(DIST, 'cli.js'), 'pack', folder, `--budget=${budget}`, '-o', 'ours.xml', ...flags];
    return measured(scratch, args, { XDG_CACHE_HOME: home });
  };

export async function* packing({ repositories, scratch, runs }: Bench): AsyncGenerator<Row> {
  const repomix = await ensureRepomix();
  for (const folder of repositories) {
    const name = basename(folder);
    const bytes = sum(textsOf([folder]).map(({ text }) => Buffer.byteLength(text)));
    const budget = bytes > LARGE_REPOSITORY_BYTES ? 128_000 : 32_000;
    const peerWith = (env: Record<string, string>) => () =>
      measured(scratch, [repomix, folder, '-o', 'peer.xml'], env);
    const warmPeer = peerWith({ TMPDIR: scratch });
    warmPeer();
    let turn = 0;
    const [plain, peer, withTask, warm, peerAgain] = inTurns(runs, [
      packer(scratch, folder, budget, 'cold'),
      peerWith({ REPOMIX_TOKEN_CACHE: '0' }),
      packer(scratch, folder, budget, 'cold', '--task', TASK),
      () => packer(scratch, folder, budget, 'warm', '--task', otherTask(turn++))(),
      warmPeer,
    ]);
    const targets = TARGETS[name];
    const work = `Packing ${name} (${(bytes / 1e6).toFixed(1)} MB) into ${grouped(budget)} tokens`;
    yield against('Repomix', work, [plain, peer], 'ms', targets?.time);
    yield against('Repomix', 'Its peak memory', [plain, peer], 'bytes', targets?.memory);
    yield against('Repomix', 'The same with a task', [withTask, peer], 'ms', targets?.withTask);
    yield against('Repomix', 'With a new task, cache warm', [warm, peer], 'ms', targets?.warm);
    yield against('Repomix, its cache warm', 'The same', [warm, peerAgain], 'ms');
  }
}

export function* refitting({ scratch, runs, texts }: Bench): Generator<Row> {
  const folder = join(scratch, 'refit');
  const [edited] = writeProject(folder, texts(), 5_000);
  const refit = probe<Refitting>('refit');
  const [plain, withTask] = inTurns(runs, [() => refit(folder, edited), () => refit(folder, edited, TASK)]);
  for (const [work, results] of Object.entries({
    'Refit after one edit, 5,000 files': plain,
    'The same with a task': withTask,
  })) {
    const [first, again] = [results.map(({ firstMs }) => firstMs), results.map(({ refitMs }) => refitMs)];
    yield {
      work,
      ours: duration(median(again)),
      peer: `First fit: ${duration(median(first))}`,
      result: `1/${ratio(first, again).toFixed(0)}`,
      target: '1/20, 100 ms',
      met: ratio(first, again) >= 20 && median(again) <= 100,
    };
  }
}

export function* scaling({ scratch, runs, texts }: Bench): Generator<Row> {
  const [large, small] = inTurns(
    runs,
    [50_000, 5_000].map((count) => {
      const folder = join(scratch, `files-${count}`);
      writeProject(folder, texts(), count);
      return packer(scratch, folder, 128_000, 'cold');
    }),
  );
  yield against('5,000 files', 'Packing 50,000 files', [large, small], 'ms', 12);
  const peak = median(large.map(({ bytes }) => bytes));
  const row = against('5,000 files', 'Its peak memory', [large, small], 'bytes');
  yield { ...row, target: '1 GB', met: peak < 1e9 };
}

function against(peer: string, work: string, both: [Runs, Runs], field: 'ms' | 'bytes', most?: number): Row {
  const [ours, theirs] = both.map((results) => results.map((result) => result[field]));
  const show = field === 'ms' ? duration : mebibytes;
  return {
    work,
    ours: show(median(ours)),
    peer: `${peer}: ${show(median(theirs))}`,
    result: times(ratio(ours, theirs)),
    target: most === undefined ? '' : `${most}×`,
    met: most === undefined ? undefined : ratio(ours, theirs) <= most,
  };
}
