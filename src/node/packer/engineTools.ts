import type { Tools } from '../../engine/fit/fitContext';
import type { Ranker } from '../../engine/rank/passage';
import { parserFrom } from '../documents/parser';
import { loadCounter } from '../platform/vocabulary';
import { paceFor } from '../platform/yieldToEventLoop';
import type { EmbeddingsEndpoint, PackRequest, RunOptions, ToolRequest } from './packer';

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
    (await import('../embeddings/ranker')).rankerWithEmbeddings(endpoint, options)(...args);
}
