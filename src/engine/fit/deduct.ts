import { maxGroupTokens } from '../allocate/allocate';
import { ExcerptBuilder } from '../cut/excerptBuilder';
import { sum } from '../model/numbers';
import type { Passage } from '../rank/passage';
import type { Item } from '../text/item';
import { cutInputOf, type Excerpts, type FitContext } from './fitContext';

export interface DeductionResult {
  readonly excerpts: Excerpts;
  /** Those that were kept. */
  readonly passages: readonly Passage[];
}

/** Once so many passages in a row have not fitted, the room is as good as full. */
const MAX_CONSECUTIVE_MISSES = 20;
/** A third of a second of parsing, for the best files. The scan, by which all were ranked, serves the others. */
const MAX_PARSED_TOKENS = 120_000;

/** Keeps the best passages that fit `available`, with their wrappers, headers and markers. */
export async function deduct(
  context: FitContext,
  ranked: readonly Passage[],
  available: number,
): Promise<DeductionResult> {
  const builders = new Map<Item, ExcerptBuilder>();
  const passages: Passage[] = [];
  const leftForSet = ranked.some(({ file }) => file.sets)
    ? maxTokensBySet(context, available)
    : new Map<string | undefined, number>();
  let left = available;
  let misses = 0;
  let leftToParse = MAX_PARSED_TOKENS;
  const builderFor = async (file: Item): Promise<ExcerptBuilder> => {
    const tokens = file.document.tokens(context.counter);
    const parses = tokens <= leftToParse;
    if (parses) leftToParse -= tokens;
    return new ExcerptBuilder(await cutInputOf(context, file, parses));
  };
  for (const passage of ranked) {
    const { file, start, end } = passage;
    const set = file.sets?.[0];
    const started = builders.get(file);
    const paid = started ? started.cost + context.wrapperTokens(file) : 0;
    const limitWith = (more = Infinity): number => paid + more - context.wrapperTokens(file);
    const max = context.maxExcerpt(file);
    const limit = Math.min(
      limitWith(left),
      limitWith(leftForSet.get(set)),
      max?.whole ? Infinity : (max?.cost ?? 0),
    );
    // Checked first, so that no file is parsed for a passage that cannot fit.
    const tokens = Math.min(context.linesOf(file).tokens(start, end), max?.cost ?? 0);
    const builder = tokens <= limit ? (started ?? (await builderFor(file))) : undefined;
    if (builder?.keep(passage, limit)) {
      const price = builder.cost + context.wrapperTokens(file) - paid;
      builders.set(file, builder);
      passages.push(passage);
      left -= price;
      if (set !== undefined) leftForSet.set(set, (leftForSet.get(set) ?? 0) - price);
      misses = 0;
    } else if (limit === limitWith(left) && ++misses > MAX_CONSECUTIVE_MISSES) {
      break;
    }
    await context.checkpoint();
  }

  const excerpts = [...builders].flatMap(([file, builder]) => {
    const excerpt = builder.excerpt();
    return excerpt ? [[file, excerpt] as const] : [];
  });
  return { excerpts: new Map(excerpts), passages };
}

/** However well a saved set matches the task, it must not crowd out the rest. */
function maxTokensBySet(context: FitContext, available: number): Map<string | undefined, number> {
  const sizes = new Map<string | undefined, number>();
  for (const file of context.files) {
    const set = file.sets?.[0];
    if (!file.pinned) sizes.set(set, (sizes.get(set) ?? 0) + (context.maxExcerpt(file)?.cost ?? 0));
  }
  const total = sum(sizes.values());
  sizes.delete(undefined);
  return new Map([...sizes].map(([set, size]) => [set, maxGroupTokens(available, total - size)]));
}
