import { findModel, unknownModelMessage } from '../engine/budget/catalog';
import type { Model } from '../engine/budget/model';
import { DEFAULT_MODEL_ID, MODELS } from '../engine/budget/modelTable';
import { grouped } from '../engine/model/numbers';
import { LocalPacker } from '../node/packer/localPacker';
import type { RunOptions } from '../node/platform/yieldToEventLoop';
import { wrongUsage } from './failure';
import { FILE_SYSTEM } from './standardInput';

const PROGRESS_INTERVAL_MS = 250;
const CLEAR_LINE = '\r\x1b[K';

export function modelNamed(id: string = DEFAULT_MODEL_ID): Model {
  const model = findModel(id, MODELS);
  if (!model) throw wrongUsage(`${unknownModelMessage(id, MODELS)} "context-fit models" lists them.`);
  return model;
}

/** Runs `work` with a progress line on a terminal. */
export async function withPacker<T>(
  work: (packer: LocalPacker, options: RunOptions) => Promise<T>,
): Promise<T> {
  const packer = new LocalPacker({ fileSystem: FILE_SYSTEM, assets: __dirname });
  if (!process.stderr.isTTY) return work(packer, {});

  let quietUntil = performance.now() + PROGRESS_INTERVAL_MS;
  try {
    return await work(packer, {
      onProgress({ activity, done, total }) {
        if (performance.now() < quietUntil) return;
        quietUntil = performance.now() + PROGRESS_INTERVAL_MS;
        process.stderr.write(`${CLEAR_LINE}${activity}: ${grouped(done)} of ${grouped(total)}`);
      },
    });
  } finally {
    process.stderr.write(CLEAR_LINE);
  }
}
