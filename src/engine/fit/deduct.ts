import { mostForGroup } from '../allocate/shareRoom';
import { Keeper } from '../cut/excerptBuilder';
import { sum } from '../model/numbers';
import type { Passage } from '../rank/passage';
import type { Item } from '../text/item';
import type { Excerpts } from './draft';
import { cuttable, type Job } from './fitContext';

export interface Deductions {
  readonly excerpts: Excerpts;
  /** Those that were kept. */
  readonly passages: readonly Passage[];
}

/** Once so many passages in a row have not fitted, the room is as good as full. */
const MOST_MISSES = 20;
/** A third of a second of parsing, for the best files. The scan, by which all were ranked, serves the others. */
const MOST_PARSED_TOKENS = 120_000;

/** Keeps the best passages that fit `room`, with their wrappers, headers and markers. */
export async function deduct(job: Job, ranked: readonly Passage[], room: number): Promise<Deductions> {
  const keepers = new Map<Item, Keeper>();
  const passages: Passage[] = [];
  const leftForSet = ranked.some(({ file }) => file.sets)
    ? roomBySet(job, room)
    : new Map<string | undefined, number>();
  let left = room;
  let misses = 0;
  let leftToParse = MOST_PARSED_TOKENS;
  const keeperFor = async (file: Item): Promise<Keeper> => {
    const tokens = file.document.tokens(job.counter);
    const parses = tokens <= leftToParse;
    if (parses) leftToParse -= tokens;
    return new Keeper(await cuttable(job, file, parses));
  };
  for (const passage of ranked) {
    const { file, start, end } = passage;
    const set = file.sets?.[0];
    const started = keepers.get(file);
    const paid = started ? started.cost + job.wrapperTokens(file) : 0;
    const limitWith = (more = Infinity): number => paid + more - job.wrapperTokens(file);
    const most = job.mostOf(file);
    const limit = Math.min(
      limitWith(left),
      limitWith(leftForSet.get(set)),
      most?.whole ? Infinity : (most?.cost ?? 0),
    );
    // Checked first, so that no file is parsed for a passage that cannot fit.
    const tokens = Math.min(job.linesOf(file).tokens(start, end), most?.cost ?? 0);
    const keeper = tokens <= limit ? (started ?? (await keeperFor(file))) : undefined;
    if (keeper?.keep(passage, limit)) {
      const price = keeper.cost + job.wrapperTokens(file) - paid;
      keepers.set(file, keeper);
      passages.push(passage);
      left -= price;
      if (set !== undefined) leftForSet.set(set, (leftForSet.get(set) ?? 0) - price);
      misses = 0;
    } else if (limit === limitWith(left) && ++misses > MOST_MISSES) {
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

/** However well a saved set matches the task, it must not crowd out the rest. */
function roomBySet(job: Job, room: number): Map<string | undefined, number> {
  const sizes = new Map<string | undefined, number>();
  for (const file of job.files) {
    const set = file.sets?.[0];
    if (!file.pinned) sizes.set(set, (sizes.get(set) ?? 0) + (job.mostOf(file)?.cost ?? 0));
  }
  const total = sum(sizes.values());
  sizes.delete(undefined);
  return new Map([...sizes].map(([set, size]) => [set, mostForGroup(room, total - size)]));
}
