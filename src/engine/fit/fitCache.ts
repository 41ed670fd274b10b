import { hasMarkerLookalike } from '../cut/markers';
import { FolderTreeCache } from '../map/folderTree';
import { ListCache } from '../model/listCache';
import type { FileReport } from '../model/report';
import type { Counter } from '../model/tokenizer';
import { FileFactsCache } from '../rank/fileFacts';
import { KeywordRanker } from '../rank/keywordRanker';
import { hasFileTag } from '../render/layout';
import type { Document } from '../text/document';
import type { Item } from '../text/item';

/**
 * What one fit leaves for the next, beyond what the documents hold. The caller keeps one for each series of
 * fits, such as the live view's. It changes how long a fit takes, and never its result.
 */
export class FitCache {
  readonly folders = new FolderTreeCache();
  /** Whether a file holds text that looks like one of our tags or markers. */
  readonly lookalikes = new ListCache(({ document }: Item) => hasLookalike(document));
  /** The last report's rows, and the settings that they were made under. */
  rows: { readonly conditions: string; readonly entries: readonly CachedRow[] } = {
    conditions: '',
    entries: [],
  };
  private facts?: FileFactsCache;
  private ranker?: KeywordRanker;

  /** The same ranker, with all that it has found, for as long as the task and the counter stay. */
  rankerFor(task: string, counter: Counter): KeywordRanker {
    if (this.facts?.counter !== counter) this.facts = new FileFactsCache(counter);
    if (this.ranker?.task !== task || this.ranker.counter !== counter)
      this.ranker = new KeywordRanker(task, counter, this.facts);
    return this.ranker;
  }
}

interface CachedRow {
  readonly file: Item;
  /** All that the row depends on, besides the file and the settings. */
  readonly key: string;
  readonly row: FileReport;
}

export function hasLookalike(document: Document): boolean {
  return document.summarised('lookalike', () => {
    const text = document.peek();
    return hasFileTag(text) || hasMarkerLookalike(text);
  });
}
