import { homedir } from 'node:os';
import { baseName, isWithin, parentUri, relativePath } from '../../../engine/model/uris';
import { isOriginUri } from '../../../engine/selection/origin';
import { uriOfPath } from '../../platform/disk';
import type { Root } from '../source';

/**
 * Names each file at or below the picks for the pack: unambiguous, and with nothing of the absolute path.
 * With several roots a name starts with its root's; outside all of them, with "(external)".
 */
export function namerFor(roots: readonly Root[], picks: readonly string[]): (uri: string) => string {
  const unique = uniqueNames();
  const bases = roots.map(({ uri, name }) => ({
    uri,
    name: roots.length > 1 ? unique(unlessHome(uri, name.replaceAll('/', '-'))) : '',
  }));

  const outsideFolders = new Map<string, string>();
  for (const pick of picks.toSorted()) {
    if (bases.some((base) => isWithin(pick, base.uri))) continue;
    const folder = parentUri(pick);
    if (folder === undefined || isOriginUri(pick)) {
      bases.push({ uri: pick, name: unique(`(${baseName(pick)})`) });
      continue;
    }
    const folderName = outsideFolders.get(folder) ?? unique('(external)');
    outsideFolders.set(folder, folderName);
    bases.push({ uri: pick, name: `${folderName}/${unlessHome(pick, baseName(pick))}` });
  }

  const innermostFirst = bases.sort((a, b) => b.uri.length - a.uri.length);
  return (uri) => {
    const base = innermostFirst.find((candidate) => isWithin(uri, candidate.uri));
    if (!base) return baseName(uri);
    const path = relativePath(uri, base.uri);
    return (base.name && path ? `${base.name}/${path}` : base.name + path) || '.';
  };
}

/** The home folder is named after the user. */
function unlessHome(uri: string, name: string): string {
  return uri === uriOfPath(homedir()) ? '~' : name;
}

function uniqueNames(): (name: string) => string {
  const taken = new Set<string>();
  return (name) => {
    let unique = name;
    for (let number = 2; taken.has(unique); number++) unique = `${name}-${number}`;
    taken.add(unique);
    return unique;
  };
}
