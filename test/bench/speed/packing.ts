import { basename, join } from 'node:path';
import { grouped, sum } from '../../../src/engine/model/numbers';
import { textsOf, writeProject } from './corpus';
import { duration, inTurns, mebibytes, median, ratio, type Row, times } from './figures';
import type { Bench } from './main';
import type { Refitting } from './probes/refit';
import { DIST, ensureRepomix, measured, probe } from './processes';

const TASK = 'Fix the cache key of a query whose options are changed after the connection is closed';
const LARGE_REPOSITORY_BYTES = 5_000_000;

/** Shares of Repomix's figures. The other repositories have no targets. */
const TARGETS: Record<string, { time: number; memory?: number; withTask?: number }> = {
  sqlalchemy: { time: 0.6, memory: 0.7, withTask: 1 },
  express: { time: 0.4 },
};

type Runs = ReturnType<typeof measured>[];

const packer =
  (scratch: string, folder: string, budget: number, ...flags: string[]) =>
  () =>
    measured(scratch, [
      join(DIST, 'cli.js'),
      'pack',
      folder,
      `--budget=${budget}`,
      '-o',
      'ours.xml',
      ...flags,
    ]);

export async function* packing({ repositories, scratch, runs }: Bench): AsyncGenerator<Row> {
  const repomix = await ensureRepomix();
  for (const folder of repositories) {
    const name = basename(folder);
    const bytes = sum(textsOf([folder]).map(({ text }) => Buffer.byteLength(text)));
    const budget = bytes > LARGE_REPOSITORY_BYTES ? 128_000 : 32_000;
    const [plain, peer, withTask] = inTurns(runs, [
      packer(scratch, folder, budget),
      () => measured(scratch, [repomix, folder, '-o', 'peer.xml'], { REPOMIX_TOKEN_CACHE: '0' }),
      packer(scratch, folder, budget, '--task', TASK),
    ]);
    const targets = TARGETS[name];
    const work = `Packing ${name} (${(bytes / 1e6).toFixed(1)} MB) into ${grouped(budget)} tokens`;
    yield against('Repomix', work, [plain, peer], 'ms', targets?.time);
    yield against('Repomix', 'Its peak memory', [plain, peer], 'bytes', targets?.memory);
    yield against('Repomix', 'The same with a task', [withTask, peer], 'ms', targets?.withTask);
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
      return packer(scratch, folder, 128_000);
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
