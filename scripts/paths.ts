import { homedir } from 'node:os';
import path from 'node:path';

export const ROOT = path.resolve(import.meta.dirname, '..');

/** Downloaded editors live outside the checkout, so that clones share them and `git clean` spares them. */
export function userCacheFolder(): string {
  const { CONTEXT_FIT_CACHE, LOCALAPPDATA, XDG_CACHE_HOME } = process.env;
  if (CONTEXT_FIT_CACHE) return path.resolve(CONTEXT_FIT_CACHE);
  const usual = path.join(homedir(), process.platform === 'darwin' ? 'Library/Caches' : '.cache');
  return path.join([XDG_CACHE_HOME, LOCALAPPDATA].find(Boolean) ?? usual, 'context-fit-dev');
}
