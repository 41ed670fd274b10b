import envPaths from 'env-paths';
import path from 'node:path';

export const ROOT = path.resolve(import.meta.dirname, '..');

/** Downloaded programs live outside the checkout, so that clones share them and `git clean` spares them. */
export function userCacheFolder(): string {
  const { CONTEXT_FIT_CACHE } = process.env;
  if (CONTEXT_FIT_CACHE) return path.resolve(CONTEXT_FIT_CACHE);
  return envPaths('context-fit-dev', { suffix: '' }).cache;
}
