import { FolderTreeCache } from '../map/folderTree';
import { ListCache } from '../model/listCache';
import type { FileReport } from '../model/report';
import type { Counter } from '../model/tokenizer';
import { FileRanker } from '../rank/fileRanker';
import { KeywordRanker } from '../rank/keywordRanker';
import type { Item } from '../text/item';
import { hasLookalike } from './lookalike';

/**
 * What one fit leaves for the next, beyond what the documents hold. The caller keeps one for each series of
 * fits, such as the live view's. It changes how long a fit takes, and never its result.
 */
export class FitCache {
  readonly folders = new FolderTreeCache();
  readonly lookalikes = new ListCache(({ document }: Item) => hasLookalike(document));
  rows?: CachedRows;
  private fileRanker?: FileRanker;
  private ranker?: KeywordRanker;

  /** The same ranker, with all that it has found, for as long as the task and the counter stay. */
  rankerFor(task: string, counter: Counter): KeywordRanker {
    if (this.fileRanker?.counter !== counter) this.fileRanker = new FileRanker(counter);
    if (this.ranker?.task !== task || this.ranker.counter !== counter)
      this.ranker = new KeywordRanker(task, counter, this.fileRanker);
    return this.ranker;
  }
}

/** The last report's rows, with their files at the same index. */
interface CachedRows {
  /** The settings that they were made under. */
  readonly conditions: string;
  readonly files: readonly Item[];
  readonly rows: readonly FileReport[];
  /** For a file with an excerpt or a cap, all that its row depends on besides the file and the settings. */
  readonly keys: ReadonlyMap<Item, string>;
}
