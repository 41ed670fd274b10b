import { clearCache } from '../../../node/documents/cache/clearCache';
import { describeBytes } from '../../../node/platform/limits';
import { hasRemote } from '../../../node/sources/remote/remoteFiles';
import type { Feature } from '../../feature';
import type { Services } from '../../services/services';
import { inform } from '../../services/ui/notifications';

/** `endWorker` drops the summaries in memory, which would otherwise be written again. */
export function cacheFeature({ store }: Services, endWorker: () => void): Feature {
  async function clear(): Promise<void> {
    endWorker();
    const keepsRemotes = hasRemote(store.state.selection);
    const freed = describeBytes(await clearCache({ keepsRemotes }));
    inform(
      `Cleared the cache (${freed}).${keepsRemotes ? ' Remote repositories stay while one is selected.' : ''}`,
    );
  }
  return { commands: { 'contextFit.clearCache': clear } };
}
