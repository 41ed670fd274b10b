import { rm } from 'node:fs/promises';
import { cacheFolder, sizeOnDisk } from '../../platform/cacheFolder';

/** What can be made again. The record of sent packs and the undo of edits cannot, so they stay. */
const FOLDERS = ['summaries', 'embeddings'];

/** Gives the bytes that it freed. */
export async function clearCache({ keepsRemotes = false } = {}): Promise<number> {
  let bytes = 0;
  const names = keepsRemotes ? FOLDERS : [...FOLDERS, 'remotes'];
  for (const folder of await Promise.all(names.map(cacheFolder))) {
    bytes += sizeOnDisk(folder);
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
  return bytes;
}
