import type { Excerpt } from '../cut/excerpt';
import { sum } from '../model/numbers';
import { toCounterTokens, toModelTokens } from '../model/tokenizer';
import type { Item } from '../text/item';
import { type FitContext, narrowContext } from './fitContext';
import { passagesFor } from './passages';
import { deductAndTax } from './tax';

/** The job, with what lies under each cap cut to it as if that were the budget. The tax may cut further. */
export async function applyCaps(context: FitContext): Promise<FitContext> {
  const groups = new Map<string, { tokens: number; depth: number; files: Item[] }>();
  for (const file of context.specialItems) {
    if (!file.caps || file.pinned) continue;
    for (const [index, { uri, tokens }] of file.caps.entries()) {
      const group = groups.get(uri) ?? { tokens, depth: 0, files: [] };
      group.depth = Math.max(group.depth, file.caps.length - index);
      group.files.push(file);
      groups.set(uri, group);
    }
  }
  if (groups.size === 0) return context;

  const { tokenizer } = context.settings;
  const cut = new Map<Item, Excerpt | undefined>();
  const capped: FitContext = {
    ...context,
    maxExcerpt: (file) => (cut.has(file) ? cut.get(file) : context.maxExcerpt(file)),
  };
  for (const { tokens, files } of [...groups.values()].sort((a, b) => b.depth - a.depth)) {
    const sizes = files.map((file) => toModelTokens(capped.maxExcerpt(file)?.tokens ?? 0, tokenizer));
    if (sum(sizes) <= tokens) continue;
    const limit = toCounterTokens(tokens, tokenizer);
    const inside = narrowContext(capped, files, limit);
    const { excerpts } = await deductAndTax(inside, new Map(), await passagesFor(inside, limit), limit);
    for (const file of files) cut.set(file, excerpts.get(file));
  }
  return capped;
}
