import ignore from 'ignore';
import { existsSync, realpathSync } from 'node:fs';
import { isAbsolute, sep } from 'node:path';
import type { SkippedFile } from '../engine/model/report';
import { isWithin, relativePath } from '../engine/model/uris';
import { safeName } from '../engine/render/layout';
import { pickedUris } from '../engine/selection/picks';
import { add } from '../engine/selection/selection';
import { DISK, isOnDisk, pathOfUri } from '../node/platform/disk';
import { LIMITS } from '../node/platform/limits';
import { PackError } from '../node/platform/packError';
import {
  describeUnmatched,
  likelyMistake,
  readingsOf,
  withLiteralBrackets,
} from '../node/sources/files/exclusions';
import { IGNORES_CASE } from '../node/sources/files/ignoreRules';
import { ListingCache } from '../node/sources/files/listingCache';
import type { Found } from '../node/sources/files/walk';
import type { Input } from '../node/sources/source';
import { isFolder, shownPath, uriOf } from './paths';

/** The patterns for one `--exclude`. Patterns start at `root`, but a path starts at the working folder. */
export function excludePatterns(given: string, root: string): string[] {
  if (given.startsWith('!')) return [given];
  const path = given.replaceAll('\\', '/');
  // `app/[id]` must not also take out `app/i`.
  const pattern = existsSync(path) ? withLiteralBrackets(path) : given;
  const isElsewhere =
    isAbsolute(path) || path.startsWith('../') || (root !== uriOf('.') && path.includes('/'));
  if (!isElsewhere) return [pattern];
  // A walk knows its folder by the real path, and a diff by the given one.
  const absolute = pathOfUri(uriOf(path));
  const [folder, rest] = splitAtLastFolder(absolute);
  const paths = [absolute, realpathSync(folder).replace(/[\\/]$/, '') + rest].map((each) =>
    each.replaceAll(sep, '/'),
  );
  return [...new Set([pattern, ...paths])];
}

/** The longest folder above a path that exists, and the rest of the path. */
function splitAtLastFolder(path: string): [string, string] {
  for (let end = path.lastIndexOf(sep); end > 0; end = path.lastIndexOf(sep, end - 1)) {
    if (existsSync(path.slice(0, end + 1))) return [path.slice(0, end + 1), path.slice(end)];
  }
  return ['.', ''];
}

interface Outcome {
  readonly skipped: readonly SkippedFile[];
  /** What has been said already. */
  readonly notices?: readonly string[];
}

/**
 * A line for each `--exclude` that kept nothing out, or that a path on the command line overrules.
 * `searchesRoot` is true if a source such as `--include` looked in the whole folder.
 */
export async function describeIdleExcludes(
  given: readonly string[] = [],
  input: Input,
  { skipped, notices = [] }: Outcome,
  searchesRoot = false,
): Promise<string[]> {
  const root = input.workspace.roots[0]?.uri ?? '';
  const picks = pickedUris(input.selection).filter(isOnDisk);
  const named = picks.map((uri) => ({ uri, folder: isFolder(uri) }));
  const places = searchesRoot && !named.some(({ folder }) => folder) ? [root] : picks;
  const tops = [root, ...picks.filter((uri) => !isWithin(uri, root))];
  const used = new Set(skipped.map(({ detail }) => detail));
  let listed: readonly Found[] | undefined;
  const lines: string[] = [];
  for (const pattern of given.filter((each) => !each.startsWith('!'))) {
    const readings = (top: string): string[] =>
      excludePatterns(pattern, root).flatMap((each) => readingsOf(each, top));
    const matches = matcherOf(tops, readings, IGNORES_CASE);
    const overruling = named.find(({ uri, folder }) => matches(uri, folder));
    if (overruling) {
      const name = safeName(shownPath({ uri: overruling.uri, path: '' }));
      lines.push(
        `The exclusion ${JSON.stringify(pattern)} does not hold for ${name}, which you named yourself.`,
      );
    }
    if (overruling || readings(root).some((reading) => used.has(reading))) continue;

    // What another rule took out first, or `--include` passed over, is not in the report.
    listed ??= await listAll({ ...input, selection: add({}, places) });
    if (listed.some(({ uri, skip }) => matches(uri, skip?.folder))) continue;
    const inAnyCase = matcherOf(tops, readings, true);
    const isCase = listed.some(({ uri, skip }) => inAnyCase(uri, skip?.folder));
    const cause =
      likelyMistake(pattern) ?? (isCase ? 'Upper and lower case differ' : causeByPath(pattern, listed));
    lines.push(describeUnmatched({ pattern, cause }));
  }
  return lines.filter((line) => !notices.includes(line));
}

function matcherOf(
  tops: readonly string[],
  readings: (top: string) => string[],
  ignoreCase: boolean,
): (uri: string, isFolder?: boolean) => boolean {
  const rules = tops.map((top) => ({
    top,
    patterns: ignore({ ignoreCase, allowRelativePaths: true }).add(readings(top).join('\n').normalize()),
  }));
  return (uri, folder) => {
    const rule = rules.find(({ top }) => isWithin(uri, top));
    if (!rule || uri === rule.top) return false;
    return rule.patterns.ignores(relativePath(uri, rule.top).normalize() + (folder ? '/' : ''));
  };
}

function causeByPath(pattern: string, listed: readonly Found[]): string | undefined {
  const path = pattern.replaceAll('\\', '/').replace(/^\.?\/|\/$/g, '');
  const isDeeper = listed.some(({ uri }) => `${decodeURIComponent(uri)}/`.includes(`/${path}/`));
  return isDeeper && /[\\/]./.test(pattern)
    ? `A pattern with a slash starts at the top: try "**/${path}"`
    : undefined;
}

async function listAll(input: Input): Promise<readonly Found[]> {
  try {
    return await new ListingCache(DISK, LIMITS).of(input, true);
  } catch (error) {
    // A diff can be packed from a folder that is too large to list.
    if (error instanceof PackError) return [];
    throw error;
  }
}
