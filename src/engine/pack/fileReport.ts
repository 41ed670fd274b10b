import { tokensOf } from '../cut/lines';
import type { TextItem } from '../input/item';
import type { Counter, Tokenizer } from '../tokens/counter';
import { toModelTokens } from '../tokens/estimate';
import type { Draft, Job } from './draft';
import type { CountedFile, FileReport } from './report';

export function describeFile(
  { uri, path, source, notes }: TextItem,
  tokenizer: Tokenizer,
  counter: Counter,
): CountedFile {
  return { uri, path, tokens: toModelTokens(tokensOf(source, counter), tokenizer), ...notes };
}

/** Without a draft there is no pack, and nothing of the file was kept. */
export function reportOf({ settings, counter }: Job, file: TextItem, draft: Draft | undefined): FileReport {
  const excerpt = draft?.excerpts.get(file);
  const leftOut = draft?.map.named.has(file) === false ? 'folded' : 'listed';
  return {
    ...describeFile(file, settings.tokenizer, counter),
    keptTokens: toModelTokens(excerpt?.tokens ?? 0, settings.tokenizer),
    status: excerpt ? (excerpt.whole ? 'whole' : 'cut') : leftOut,
    kept: excerpt?.kept ?? [],
    pinned: file.pinned === true,
  };
}
