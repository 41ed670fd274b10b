import { foldersAbove, parentUri } from '../../engine/selection/uris';
import type { FoundFile } from '../request';

/** `wanted`, with each folder that has none of `others` below it in place of its files. */
export function wholeFolders(wanted: readonly FoundFile[], others: readonly string[]): FoundFile[] {
  const mixed = foldersAbove(others);
  const places = new Map<string, FoundFile>();
  for (const file of wanted) {
    let { uri, path } = file;
    for (let at = parentUri(uri); at !== undefined && !mixed.has(at); at = parentUri(at)) {
      [uri, path] = [at, path.slice(0, Math.max(0, path.lastIndexOf('/'))) || '.'];
    }
    places.set(uri, uri === file.uri ? file : { uri, path, files: (places.get(uri)?.files ?? 0) + 1 });
  }
  return [...places.values()];
}
