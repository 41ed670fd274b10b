import { foldersAbove, parentUri } from '../../../engine/model/uris';
import type { FoundFile } from '../../packer/packer';

/** Each picked folder runs git when it is walked, as on every Copy: about 7 ms, the cost of 100 picked files. */
const MOST_FOLDERS = 500;

/**
 * `wanted`, with folders that have none of `others` below them in place of their files:
 * the largest first, and no more than it takes to come down to `mostPlaces`.
 */
export function wholeFolders(
  wanted: readonly FoundFile[],
  others: readonly string[],
  mostPlaces: number,
): FoundFile[] {
  const mixed = foldersAbove(others);
  const groups = new Map<string, { path: string; members: FoundFile[] }>();
  for (const file of wanted) {
    let { uri, path } = file;
    for (let at = parentUri(uri); at !== undefined && !mixed.has(at); at = parentUri(at)) {
      [uri, path] = [at, path.slice(0, Math.max(0, path.lastIndexOf('/'))) || '.'];
    }
    const group = groups.get(uri) ?? { path, members: [] };
    group.members.push(file);
    groups.set(uri, group);
  }

  const folded = new Set<string>();
  let places = wanted.length;
  for (const [uri, { members }] of [...groups].sort(([, a], [, b]) => b.members.length - a.members.length)) {
    if (places <= mostPlaces || members.length === 1 || folded.size === MOST_FOLDERS) break;
    folded.add(uri);
    places -= members.length - 1;
  }
  return [...groups].flatMap(([uri, { path, members }]) =>
    folded.has(uri) ? { uri, path, files: members.length } : members,
  );
}
