import type { Skip } from '../../documents/skip';
import type { Entry } from '../../platform/fileSystem';

/** What stays out in one folder. */
export interface IgnoreRules {
  verdict(name: string, isFolder: boolean): Skip | undefined;
  /** The rules for a folder in this one. Its `entries`, where known, save looking for ignore files. */
  enter(name: string, entries?: readonly Entry[]): Promise<IgnoreRules>;
}

/** Git matches names without regard to case where file systems usually do. */
export const IGNORES_CASE = process.platform === 'darwin' || process.platform === 'win32';
