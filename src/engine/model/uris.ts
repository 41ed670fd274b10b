// URIs are strings in the form that VS Code's `Uri.toString()` gives, so they can be compared with `===`.

export function childUri(folder: string, name: string): string {
  if (/^[\w.~-]*$/.test(name)) return withSlash(folder) + name;
  const encoded = encodeURIComponent(name.replace(/\p{Surrogate}/gu, '\uFFFD')).replace(
    /[!'()*]/g,
    (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`,
  );
  return withSlash(folder) + encoded;
}

/** The URI at a `/`-separated path below `folder`. Empty names are passed over. */
export function uriBelow(folder: string, path: string): string {
  return path.split('/').filter(Boolean).reduce(childUri, folder);
}

/** The folder that contains `uri`; undefined for a root. */
export function parentUri(uri: string): string | undefined {
  return parentBelowRoot(rootLength(uri), uri);
}

/** The result of `lookUp` for `uri`, or else for its nearest ancestor that has one. */
export function nearest<T>(uri: string, lookUp: (uri: string) => T | undefined): T | undefined {
  const rootEnd = rootLength(uri);
  for (let at: string | undefined = uri; at !== undefined; at = parentBelowRoot(rootEnd, at)) {
    const value = lookUp(at);
    if (value !== undefined) return value;
  }
  return undefined;
}

/** Every ancestor folder of any of `uris`. */
export function foldersAbove(uris: Iterable<string>): Set<string> {
  const folders = new Set<string>();
  for (const uri of uris) {
    for (let at = parentUri(uri); at !== undefined && !folders.has(at); at = parentUri(at)) folders.add(at);
  }
  return folders;
}

export function isWithin(uri: string, folder: string): boolean {
  return (
    startsWith(uri, folder) &&
    (uri.length === folder.length || uri[folder.length] === '/' || folder.endsWith('/'))
  );
}

/** Four times as fast as `String.startsWith`, which takes 10 ms for each pass over 50,000 URIs. */
export function startsWith(text: string, prefix: string): boolean {
  return text.lastIndexOf(prefix, 0) === 0;
}

/** The folder of a path or a URI, with its last slash; '' if there is none. */
export function folderPrefix(path: string): string {
  return path.slice(0, path.lastIndexOf('/') + 1);
}

/** Whether `prefix` is the `folderPrefix` of `path`, without making a string. */
export function isDirectlyIn(path: string, prefix: string): boolean {
  return path.lastIndexOf('/') + 1 === prefix.length && startsWith(path, prefix);
}

/** The decoded, `/`-separated path from `folder` down to `uri`; '' for the folder itself. */
export function relativePath(uri: string, folder: string): string {
  return decoded(uri.slice(withSlash(folder).length));
}

export function baseName(uri: string): string {
  const isPlain = startsWith(uri, 'file:/') && !uri.endsWith('/') && !uri.includes('?') && !uri.includes('#');
  const path = isPlain ? uri : uri.replace(/^[^:]+:|[?#].*$|(?<=%3A)\/$/g, '');
  return decoded(path.slice(path.lastIndexOf('/') + 1));
}

function decoded(path: string): string {
  return path.includes('%') ? decodeURIComponent(path) : path;
}

/** Only a root ends in a slash. Windows also gives one to a network share. */
export function withoutTrailingSlash(uri: string): string {
  return uri.endsWith('/') && uri.length > rootLength(uri) ? uri.slice(0, -1) : uri;
}

/** Equal for the names that Windows or macOS take for the same. */
export function foldedName(name: string): string {
  return name.normalize().toLowerCase();
}

/** The length of the scheme, the authority, the first slash and a Windows drive; the whole length if there is no path. */
function rootLength(uri: string): number {
  return /^[^:]+:(\/\/[^/]*\/?|\/)([a-zA-Z]%3A\/)?/.exec(uri)?.[0].length ?? uri.length;
}

function parentBelowRoot(rootEnd: number, uri: string): string | undefined {
  return uri.length > rootEnd ? uri.slice(0, Math.max(uri.lastIndexOf('/'), rootEnd)) : undefined;
}

function withSlash(folder: string): string {
  return folder.endsWith('/') ? folder : `${folder}/`;
}
