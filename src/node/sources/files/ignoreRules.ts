import ignore, { type Ignore } from 'ignore';
import { childUri } from '../../../engine/model/uris';
import { readTextIfAny } from '../../documents/decode';
import type { Skip } from '../../documents/skip';
import type { Entry, FileSystem } from '../../platform/fileSystem';

interface Layer {
  readonly patterns: Ignore;
  /** From the folder of the patterns down to the current one, ending in `/` unless empty. */
  readonly prefix: string;
  readonly inFile: boolean;
}

export interface PatternOptions {
  readonly fileSystem: FileSystem;
  /** The file of patterns that any folder may hold, such as `.gitignore`. */
  readonly fileName: string;
  /** Lists of patterns that hold from `baseFolder` down; later ones win, and the files win over all. */
  readonly base: readonly string[];
  readonly baseFolder: string;
  readonly skipFor: (pattern: string, inFile: boolean) => Skip;
}

/** Applies gitignore patterns from `top` down. */
export function patternRules(top: string, options: PatternOptions): Promise<IgnoreRules> {
  return rulesIn(top, [], true, options);
}

async function rulesIn(
  folder: string,
  inherited: readonly Layer[],
  mayHoldFile: boolean,
  options: PatternOptions,
): Promise<IgnoreRules> {
  const { fileSystem, fileName, base, baseFolder, skipFor } = options;
  const own = mayHoldFile ? await readTextIfAny(fileSystem, childUri(folder, fileName)) : undefined;
  const layers = [
    ...(own === undefined ? [] : [layerOf(own, true)]),
    ...inherited,
    ...(folder === baseFolder ? base.map((text) => layerOf(text, false)).reverse() : []),
  ];
  return {
    verdict(name, isFolder) {
      for (const { patterns, prefix, inFile } of layers) {
        const { ignored, unignored, rule } = patterns.test(prefix + name + (isFolder ? '/' : ''));
        if (ignored) return skipFor(rule?.pattern ?? '', inFile);
        if (unignored) break;
      }
      return undefined;
    },
    enter(name, entries) {
      const holdsFile = entries?.some((entry) => entry.name === fileName) ?? true;
      const descended = layers.map((layer) => descend(layer, name));
      return rulesIn(childUri(folder, name), descended, holdsFile, options);
    },
  };
}

/** Once a folder is entered it was not ignored after all, and no layer may hold that against its files. */
function descend(layer: Layer, name: string): Layer {
  const prefix = `${layer.prefix}${name}/`;
  if (!layer.patterns.ignores(prefix)) return { ...layer, prefix };
  const exception = `!/${prefix.replace(/[\\*?[\]]/g, '\\$&')}`;
  return { ...layer, patterns: newPatterns().add(layer.patterns).add([exception]), prefix };
}

function layerOf(text: string, inFile: boolean): Layer {
  return { patterns: newPatterns().add(text), prefix: '', inFile };
}

function newPatterns(): Ignore {
  return ignore({ ignoreCase: IGNORES_CASE, allowRelativePaths: true });
}

/** What stays out in one folder. */
export interface IgnoreRules {
  verdict(name: string, isFolder: boolean): Skip | undefined;
  /** The rules for a folder in this one. Its `entries`, where known, save looking for ignore files. */
  enter(name: string, entries?: readonly Entry[]): Promise<IgnoreRules>;
}

/** Git matches names without regard to case where file systems usually do. */
export const IGNORES_CASE = process.platform === 'darwin' || process.platform === 'win32';
