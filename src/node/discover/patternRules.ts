import ignore, { type Ignore } from 'ignore';
import { childUri } from '../../engine/selection/uris';
import { readTextIfAny, type Entry, type FileSystem } from '../fileSystem';
import { IGNORES_CASE, type IgnoreRules } from './ignoreRules';

interface Layer {
  readonly patterns: Ignore;
  /** From the folder of the patterns down to the current one, ending in `/` unless empty. */
  readonly prefix: string;
}

export interface PatternOptions {
  readonly fileSystem: FileSystem;
  /** The file of patterns that any folder may hold, such as `.gitignore`. */
  readonly fileName: string;
  /** Patterns that hold from the top folder on; later ones win, and the files win over all. */
  readonly base?: readonly string[];
}

/** Applies gitignore patterns from `top` down. */
export async function patternRules(top: string, options: PatternOptions): Promise<IgnoreRules> {
  const layers = (options.base ?? []).map(layerOf).reverse();
  return rulesIn(top, [...(await layersIn(top, options)), ...layers], options);
}

/** The first of `layers` with a matching pattern decides. */
function rulesIn(folder: string, layers: readonly Layer[], options: PatternOptions): IgnoreRules {
  return {
    ignores(name, isFolder) {
      for (const { patterns, prefix } of layers) {
        const { ignored, unignored } = patterns.test(prefix + name + (isFolder ? '/' : ''));
        if (ignored || unignored) return ignored;
      }
      return false;
    },
    async enter(name: string, entries: readonly Entry[]) {
      const child = childUri(folder, name);
      const own = entries.some((entry) => entry.name === options.fileName)
        ? await layersIn(child, options)
        : [];
      return rulesIn(child, [...own, ...layers.map((layer) => descend(layer, name))], options);
    },
  };
}

/** Once a folder is entered it was not ignored after all, and no layer may hold that against its files. */
function descend({ patterns, prefix }: Layer, name: string): Layer {
  const path = `${prefix}${name}/`;
  if (!patterns.ignores(path)) return { patterns, prefix: path };
  const exception = `!/${path.replace(/[\\*?[\]]/g, '\\$&')}`;
  return { patterns: newPatterns().add(patterns).add([exception]), prefix: path };
}

async function layersIn(folder: string, { fileSystem, fileName }: PatternOptions): Promise<Layer[]> {
  const text = await readTextIfAny(fileSystem, childUri(folder, fileName));
  return text === undefined ? [] : [layerOf(text)];
}

function layerOf(text: string): Layer {
  return { patterns: newPatterns().add(text), prefix: '' };
}

function newPatterns(): Ignore {
  return ignore({ ignoreCase: IGNORES_CASE, allowRelativePaths: true });
}
