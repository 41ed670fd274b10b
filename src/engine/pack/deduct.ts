import { Keeper } from '../cut/keeper';
import type { TextItem } from '../input/item';
import type { Passage } from '../rank/passage';
import type { Excerpts } from './draft';
import { cuttable, type Job } from './job';

export interface Deductions {
  readonly excerpts: Excerpts;
  /** Those that were kept. */
  readonly passages: readonly Passage[];
}

/** Once so many passages in a row have not fitted, the room is as good as full. */
const MOST_MISSES = 20;

/** Keeps the best passages that fit `room`, with their wrappers, headers and markers. */
export async function deduct(job: Job, ranked: readonly Passage[], room: number): Promise<Deductions> {
  const keepers = new Map<TextItem, Keeper>();
  const passages: Passage[] = [];
  let left = room;
  let misses = 0;
  for (const passage of ranked) {
    const { file, start, end } = passage;
    const started = keepers.get(file);
    const paid = started ? started.cost + job.wrapperTokens(file) : 0;
    const limit = paid + left - job.wrapperTokens(file);
    // Checked first, so that no file is parsed for a passage that cannot fit.
    const mayFit = job.linesOf(file).tokens(start, end) <= limit;
    const keeper = mayFit ? (started ?? new Keeper(await cuttable(job, file, true))) : undefined;
    if (keeper?.keep(passage, limit)) {
      keepers.set(file, keeper);
      passages.push(passage);
      left = limit - keeper.cost;
      misses = 0;
    } else if (++misses > MOST_MISSES) {
      break;
    }
    await job.pause();
  }

  const excerpts = [...keepers].flatMap(([file, keeper]) => {
    const excerpt = keeper.excerpt();
    return excerpt ? [[file, excerpt] as const] : [];
  });
  return { excerpts: new Map(excerpts), passages };
}
