import type { Tools } from '../engine/pack/job';
import type { Ranker } from '../engine/rank/passage';
import { paceFor } from './pace';
import type { EmbeddingsEndpoint, PackRequest, RunOptions, ToolRequest } from './request';
import { parserFrom } from './syntax/parser';
import { loadCounter } from './vocabulary';

export interface ToolOptions extends RunOptions {
  /** The folder of files that ship with the product, such as the vocabularies. */
  readonly assets: string;
  /** Hears of what did not work as asked, without stopping the pack. */
  readonly onNotice: (notice: string) => void;
}

/** What the engine borrows for one request. */
export function toolsFor(
  { settings, embeddings }: Pick<ToolRequest, 'settings'> & Pick<PackRequest, 'embeddings'>,
  options: ToolOptions,
): Tools {
  const { assets, signal } = options;
  return {
    counter: loadCounter(assets, settings.tokenizer.encoding),
    ranker: embeddings && lazyRanker(embeddings, options),
    parser: parserFrom(`${assets}/syntax`),
    pause: paceFor(signal),
  };
}

function lazyRanker(endpoint: EmbeddingsEndpoint, options: ToolOptions): Ranker {
  return async (...args) =>
    (await import('./embeddings/ranker')).rankerWithEmbeddings(endpoint, options)(...args);
}
