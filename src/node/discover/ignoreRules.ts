import type { Entry } from '../fileSystem';

/** What is ignored in one folder. */
export interface IgnoreRules {
  ignores(name: string, isFolder: boolean): boolean;
  /** The rules for a folder in this one, which holds `entries`. */
  enter(name: string, entries: readonly Entry[]): Promise<IgnoreRules>;
}

/** Git matches names without regard to case where file systems usually do. */
export const IGNORES_CASE = process.platform === 'darwin' || process.platform === 'win32';
