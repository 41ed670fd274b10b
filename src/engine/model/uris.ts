// URIs are strings in the form that VS Code's `Uri.toString()` gives, so equal places are equal strings.

export function childUri(folder: string, name: string): string {
  const encoded = encodeURIComponent(name.replace(/\p{Surrogate}/gu, '\uFFFD')).replace(
    /[!'()*]/g,
    (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`,
  );
  return withSlash(folder) + encoded;
}

/** The folder that holds `uri`; undefined at the top. */
export function parentUri(uri: string): string | undefined {
  return parentBelow(topLength(uri), uri);
}

/** What `lookUp` finds for `uri`, or else for the nearest folder above it. */
export function nearest<T>(uri: string, lookUp: (uri: string) => T | undefined): T | undefined {
  const top = topLength(uri);
  for (let at: string | undefined = uri; at !== undefined; at = parentBelow(top, at)) {
    const value = lookUp(at);
    if (value !== undefined) return value;
  }
  return undefined;
}

/** Every folder that holds one of `uris`, at any depth. */
export function foldersAbove(uris: Iterable<string>): Set<string> {
  const folders = new Set<string>();
  for (const uri of uris) {
    for (let at = parentUri(uri); at !== undefined && !folders.has(at); at = parentUri(at)) folders.add(at);
  }
  return folders;
}

export function isWithin(uri: string, folder: string): boolean {
  return uri === folder || uri.startsWith(withSlash(folder));
}

/** The decoded, `/`-separated path from `folder` down to `uri`; '' for the folder itself. */
export function relativePath(uri: string, folder: string): string {
  return decodeURIComponent(uri.slice(withSlash(folder).length));
}

export function baseName(uri: string): string {
  const path = uri.replace(/^[^:]+:|[?#].*$/g, '');
  return decodeURIComponent(path.slice(path.lastIndexOf('/') + 1));
}

/** Of the scheme, the authority and the first slash; of all of it where there is no path. */
function topLength(uri: string): number {
  return /^[^:]+:(\/\/[^/]*\/?|\/)/.exec(uri)?.[0].length ?? uri.length;
}

function parentBelow(top: number, uri: string): string | undefined {
  return uri.length > top ? uri.slice(0, Math.max(uri.lastIndexOf('/'), top)) : undefined;
}

function withSlash(folder: string): string {
  return folder.endsWith('/') ? folder : `${folder}/`;
}
