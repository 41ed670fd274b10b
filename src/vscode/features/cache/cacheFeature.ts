import { clearCache } from '../../../node/documents/cache/clearCache';
import { describeBytes } from '../../../node/platform/limits';
import type { Feature } from '../../feature';
import { inform } from '../../services/ui/notifications';

/** `endWorker` drops the summaries in memory, which would otherwise be written again. */
export function cacheFeature(endWorker: () => void): Feature {
  async function clear(): Promise<void> {
    endWorker();
    inform(`Cleared the cache (${describeBytes(await clearCache())}).`);
  }
  return { commands: { 'contextFit.clearCache': clear } };
}
