import type { Checkpoint } from '../model/checkpoint';
import type { Counter } from '../model/tokenizer';
import type { Reranker } from '../rank/passage';
import type { Parser } from '../text/document';
import { FitCache } from './fitCache';

/** What the engine borrows from the place where it runs. */
export interface EngineRuntime {
  /** Counts in the encoding of the settings' tokenizer. */
  readonly counter: Counter;
  /** Without one, every file is cut by the cheap scan of its lines. */
  readonly parser?: Parser;
  readonly reranker?: Reranker;
  /** Without one, the fit starts from nothing but what the documents hold. */
  readonly cache?: FitCache;
  readonly checkpoint?: Checkpoint;
}
