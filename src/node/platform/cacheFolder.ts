import { homedir } from 'node:os';
import { join } from 'node:path';

/** Where this user's programs keep their caches. */
export function cacheHome(): string {
  const { LOCALAPPDATA, XDG_CACHE_HOME } = process.env;
  const usual = join(homedir(), process.platform === 'darwin' ? 'Library/Caches' : '.cache');
  return [XDG_CACHE_HOME, LOCALAPPDATA].find(Boolean) ?? usual;
}
