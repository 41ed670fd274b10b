import type { Encoding } from '../model/tokenizer';

/** The values are JSON data, or a `Uint32Array` for `words`, `uses` and the running totals by line. */
export type SummaryName =
  | 'traits'
  | 'plain'
  | 'secrets'
  | 'lacks'
  | 'language'
  | 'length'
  | 'lines'
  | 'lookalike'
  | 'fingerprint'
  | 'version'
  | 'words'
  | 'uses'
  | 'defines'
  | 'definitions'
  | 'parsed'
  | Encoding
  | `${Encoding} by line`;

/** What is known of a text without reading it. The cache on disk keeps it. A `Map` will do for one. */
export interface Summary {
  has(name: SummaryName): boolean;
  /** A large value may be read from the disk at each call, and may have been lost there. */
  get(name: SummaryName): unknown;
  /** Like `get`, but spares a copy: the next read may overwrite the result. */
  peek?(name: 'words'): Uint32Array | undefined;
  set(name: SummaryName, value: unknown): unknown;
}
