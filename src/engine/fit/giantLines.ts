// A passage is whole lines, so one that holds a giant line may never fit. Its file gets room for the named part instead.
import { cutToFit } from '../cut/cutToFit';
import { hasGiantLine } from '../cut/partialLines';
import type { Passage } from '../rank/passage';
import type { Item } from '../text/item';
import { cutInputOf, type Excerpts, type FitContext } from './fitContext';

const BEST_PASSAGES = 10;
const MAX_TOKENS_PER_FILE = 600;
const MAX_SHARE = 0.3;

/** The tokens to set aside for each file that has a giant line in one of the best passages. */
export function giantLineShares(
  context: FitContext,
  ranked: readonly Passage[],
  available: number,
): Map<Item, number> {
  const files = new Set(
    ranked
      .slice(0, BEST_PASSAGES)
      .filter((passage) => hasGiantLine(context.linesOf(passage.file), passage))
      .map(({ file }) => file),
  );
  const tokens = Math.min(MAX_TOKENS_PER_FILE, Math.floor((available * MAX_SHARE) / files.size));
  return new Map([...files].map((file) => [file, tokens]));
}

/** Whether a passage would take too much of the room for the sake of one line. */
export function isTooGiant(context: FitContext, { file, start, end }: Passage, available: number): boolean {
  const lines = context.linesOf(file);
  return lines.tokens(start, end) > available * MAX_SHARE && hasGiantLine(lines, { start, end });
}

/** The `deducted` excerpts, with each of the `shares` spent on its file unless a giant line was kept whole. */
export async function withGiantLines(
  context: FitContext,
  deducted: Excerpts,
  shares: ReadonlyMap<Item, number>,
): Promise<Excerpts> {
  const excerpts = new Map(deducted);
  for (const [file, tokens] of shares) {
    const { kept, cost = -context.wrapperTokens(file) } = deducted.get(file) ?? {};
    const limit = Math.min(cost + tokens, context.maxExcerpt(file)?.cost ?? 0);
    const input = await cutInputOf(context, file, false);
    const excerpt = cutToFit(input, { limit, kept, counter: context.counter, granularity: 'sections' });
    if (excerpt?.partial && excerpt.cost <= limit) excerpts.set(file, excerpt);
  }
  return excerpts;
}
