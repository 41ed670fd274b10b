import type { Tools } from '../engine/pack/job';
import { paceFor } from './pace';
import type { PackRequest, RunOptions } from './request';
import { loadCounter } from './vocabulary';

export interface ToolOptions extends RunOptions {
  /** The folder of files that ship with the product, such as the vocabularies. */
  readonly assets: string;
  /** Hears of what did not work as asked, without stopping the pack. */
  readonly onNotice: (notice: string) => void;
}

/** What the engine borrows for one request. */
export function toolsFor({ settings }: PackRequest, { assets, signal }: ToolOptions): Tools {
  return {
    counter: loadCounter(`${assets}/vocab`, settings.tokenizer.encoding),
    pause: paceFor(signal),
  };
}
