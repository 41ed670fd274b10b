import ignore, { type Ignore } from 'ignore';
import { childUri } from '../../../engine/model/uris';
import type { Entry, FileSystem, Skip } from '../../platform/fileSystem';
import { type IgnoreFile, readIgnoreFile } from './ignoreFile';

interface Layer {
  readonly patterns: Ignore;
  /** From the folder of the patterns down to the current one, ending in `/` unless empty. */
  readonly prefix: string;
  readonly inFile: boolean;
  /** No pattern matches a name that this does not. It is many times faster than trying each. */
  readonly mayMatch: RegExp;
}

interface PatternOptions {
  readonly fileSystem: FileSystem;
  /** The file of patterns that any folder may hold, such as `.gitignore`. */
  readonly fileName: string;
  /** Lists of patterns that hold from `baseFolder` down; later ones win, and the files win over all. */
  readonly base: readonly string[];
  readonly baseFolder: string;
  /** The patterns of the file in `folder`; its lines by default. */
  readonly patternsOf?: (file: IgnoreFile, folder: string) => readonly string[];
  readonly skipFor: (pattern: string, inFile: boolean) => Skip;
}

/** Applies gitignore patterns from `folder` down. Throws `PackError` for a file of them that cannot be read. */
export async function patternRules(
  folder: string,
  options: PatternOptions,
  inherited: readonly Layer[] = [],
  mayHoldFile = true,
): Promise<IgnoreRules> {
  const { fileSystem, fileName, base, baseFolder, patternsOf, skipFor } = options;
  const own = mayHoldFile
    ? await readIgnoreFile(childUri(folder, fileName), baseFolder, fileSystem)
    : undefined;
  const layers = [
    ...(own === undefined ? [] : [layerOf((patternsOf?.(own, folder) ?? own.lines).join('\n'), true)]),
    ...inherited,
    ...(folder === baseFolder ? base.map((text) => layerOf(text, false)).reverse() : []),
  ];
  return {
    verdict(name, isFolder) {
      const normal = name.normalize();
      for (const { patterns, prefix, inFile, mayMatch } of layers) {
        if (!mayMatch.test(normal)) continue;
        const { ignored, unignored, rule } = patterns.test(prefix + normal + (isFolder ? '/' : ''));
        if (ignored) return skipFor(rule?.pattern ?? '', inFile);
        if (unignored) break;
      }
      return undefined;
    },
    enter(name, entries) {
      const holdsFile = entries?.some((entry) => entry.name.toLowerCase() === fileName) ?? true;
      const descended = layers.map((layer) => descend(layer, name));
      return patternRules(childUri(folder, name), options, descended, holdsFile);
    },
  };
}

/** A folder that is entered was let in by some layer, so no other layer may ignore its files for its name. */
function descend(layer: Layer, name: string): Layer {
  const prefix = `${layer.prefix}${name.normalize()}/`;
  if (!layer.mayMatch.test(name.normalize()) || !layer.patterns.ignores(prefix)) return { ...layer, prefix };
  const exception = `!/${prefix.replace(/[\\*?[\]]/g, '\\$&')}`;
  return { ...layer, patterns: newPatterns().add(layer.patterns).add([exception]), prefix };
}

/** Patterns and names are compared in one Unicode form: macOS stores names in another than people type. */
function layerOf(text: string, inFile: boolean): Layer {
  const normal = text.normalize();
  const parts = normal
    .split(/\r?\n/)
    .filter((line) => line.trim() !== '' && !line.startsWith('#'))
    .map(plainPartOf);
  return {
    patterns: newPatterns().add(normal),
    prefix: '',
    inFile,
    mayMatch: new RegExp(parts.join('|'), 'i'),
  };
}

/** As a regular expression, the longest run of plain characters that a name needs in order to match; maybe none. */
function plainPartOf(pattern: string): string {
  const name = /[[\\]/.test(pattern) ? '' : (pattern.trim().replace(/\/$/, '').split('/').at(-1) ?? '');
  const runs = name.match(/[\w.-]+/g) ?? [];
  return runs
    .reduce((longest, run) => (run.length > longest.length ? run : longest), '')
    .replaceAll('.', '\\.');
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
