import type { Folder, NamedFile } from '../map/folderTree';
import type { Checkpoint } from '../model/checkpoint';
import type { Counter } from '../model/tokenizer';
import type { Reranker } from '../rank/passage';
import type { Parser } from '../text/document';
import type { Item } from '../text/item';
import type { FitCache } from './fitCache';

/** What the engine borrows from the place where it runs. */
export interface EngineRuntime {
  /** Counts in the encoding of the settings' tokenizer. */
  readonly counter: Counter;
  /** Without one, every file is cut by the cheap scan of its lines. */
  readonly parser?: Parser;
  readonly reranker?: Reranker;
  /** The diffs of what is not committed, if git can tell. Asked for only when a test has failed. */
  readonly uncommittedDiffs?: () => Promise<readonly Item[]>;
  /** The workspace's files that are not selected, and may be named. Asked for only with `workspaceMap`. */
  readonly otherFiles?: () => Promise<Folder<NamedFile> | undefined>;
  /** Without one, the fit starts from nothing but what the documents hold. */
  readonly cache?: FitCache;
  readonly checkpoint?: Checkpoint;
}
