import type { Command } from 'commander';
import { clearCache } from '../../node/documents/cache/clearCache';
import { cacheFolder, sizeOnDisk } from '../../node/platform/cacheFolder';
import { describeBytes } from '../../node/platform/limits';
import { UsageError } from '../flags';
import { write } from '../output';

export function addCacheCommand(program: Command): void {
  program
    .command('cache')
    .description('Say where the cache is and how large, or clear it.')
    .argument('[action]', '"clear" deletes all that can be made again.')
    .action(cache);
}

async function cache(action: string | undefined): Promise<void> {
  if (action === 'clear') return write('-', `Cleared ${describeBytes(await clearCache())}.\n`);
  if (action !== undefined)
    throw new UsageError(`Unknown action ${JSON.stringify(action)}. The only one is "clear".`);
  const folder = await cacheFolder('');
  await write('-', `${describeBytes(sizeOnDisk(folder))} in ${folder}\n`);
}
