// Which file a path in an answer means, and whether it may be written.
import { posix, win32 } from 'node:path';
import { append } from '../../engine/model/multimap';
import { baseName, childUri, isWithin, parentUri, relativePath } from '../../engine/model/uris';
import { Refusal } from '../../engine/edits/edit';
import { safeName } from '../../engine/render/layout';
import { isOnDisk, uriOfPath } from '../platform/disk';
import { exists, type FileSystem, realUri } from '../platform/fileSystem';
import { namerFor } from '../sources/files/packPaths';
import type { Root } from '../sources/source';

export interface NamedFile {
  readonly uri: string;
  /** As a pack names it. */
  readonly path: string;
}

const OUTSIDE = 'It is outside the workspace.';
/** With the other spellings that Windows takes for the same folder. */
const GIT_FOLDER = /(?:^|\/)(?:\.git[. ]*|git~\d+)(?::[^/]*)?(?:\/|$)/i;
/** Node can make such a file on Windows, but Explorer and git cannot open it. A colon would start a hidden stream. */
const RESERVED_ON_WINDOWS = /[<>:"|?*]|[. ](?:\/|$)|(?:^|\/)(?:con|prn|aux|nul|com[1-9]|lpt[1-9])(?:[./]|$)/i;

export class EditPaths {
  readonly nameOf: (uri: string) => string;
  private readonly byName = new Map<string, NamedFile[]>();
  private readonly sentUris: ReadonlySet<string>;

  /** `sent` are the files of earlier packs, and `listed` those that a walk of the workspace finds. */
  constructor(
    private readonly roots: readonly Root[],
    private readonly fileSystem: FileSystem,
    sent: readonly NamedFile[],
    listed: readonly NamedFile[],
  ) {
    this.nameOf = namerFor(roots, []);
    this.sentUris = new Set(sent.map(({ uri }) => uri));
    for (const file of new Map([...listed, ...sent].map((each) => [each.uri, each])).values())
      if (this.rootOf(file.uri)) append(this.byName, posix.basename(file.path), file);
  }

  readonly isKnown = (path: string): boolean => this.endingIn(normalized(path)).length > 0;

  /** With `isExact`, a path that does not exist is a new file's, and not the end of a longer one. Throws a `Refusal`. */
  async resolve(given: string, isExact: boolean): Promise<string> {
    if (given === '') {
      const [only, other] = this.sentUris;
      if (only === undefined || other !== undefined || isExact)
        throw new Refusal('An edit does not name its file.');
      return only;
    }
    if (/\p{Cc}/u.test(given)) throw new Refusal('Its name has a control character.');
    const path = normalized(given);
    if (win32.isAbsolute(path)) return uriOfPath(path);
    if (/^(?:\.\.|~)(?:\/|$)|^\w+:\//.test(path)) throw new Refusal(OUTSIDE);

    const direct = this.inRoots(path);
    for (const uri of direct) if (this.sentUris.has(uri) || (await this.exists(uri))) return uri;
    if (!isExact) {
      const [start = '', ...rest] = path.split('/');
      const hasPrefix = ['a', 'b', ...this.roots.map(({ name }) => name)].includes(start);
      const alike = this.endingIn(path).concat(
        hasPrefix ? this.endingIn(rest.join('/')).filter((file) => file.path === rest.join('/')) : [],
      );
      const sent = alike.filter(({ uri }) => this.sentUris.has(uri));
      const [first, second] = sent.length > 0 ? sent : alike;
      if (first && second)
        throw new Refusal(
          `Several files have this name, such as ${safeName(first.path)} and ${safeName(second.path)}.`,
        );
      if (first) return first.uri;
    }
    if (direct[0] === undefined) throw new Refusal('Its path does not start with a folder of the workspace.');
    return direct[0];
  }

  /** Whether a path is a pack's name for what is no file of the workspace, such as "(stdin)". */
  async isOrigin(path: string): Promise<boolean> {
    const [first = ''] = normalized(path).split('/');
    if (!/^\(.*\)(?:-\d+)?$/.test(first)) return false;
    for (const uri of this.inRoots(first)) if (await this.exists(uri)) return false;
    return true;
  }

  /** The URI with every link followed, if that may be written. Throws a `Refusal`. */
  async writable(uri: string): Promise<string> {
    const root = this.rootOf(uri);
    if (!root) throw new Refusal(OUTSIDE);
    let existing = uri;
    while (existing !== root.uri && !(await this.exists(existing))) {
      if (await this.isLink(existing)) throw new Refusal('It is behind a link that leads nowhere.');
      existing = parentUri(existing) ?? root.uri;
    }
    const real = (await realUri(this.fileSystem, existing)) + uri.slice(existing.length);
    const realRoots = await Promise.all(this.roots.map((each) => realUri(this.fileSystem, each.uri)));
    const realRoot = realRoots.find((folder) => isWithin(real, folder));
    if (realRoot === undefined) throw new Refusal('It is behind a link that leads out of the workspace.');
    if (GIT_FOLDER.test(relativePath(uri, root.uri)) || GIT_FOLDER.test(relativePath(real, realRoot)))
      throw new Refusal('It is inside .git.');
    const isOnWindows = process.platform === 'win32' && isOnDisk(uri);
    if (isOnWindows && existing !== uri && RESERVED_ON_WINDOWS.test(relativePath(uri, existing)))
      throw new Refusal('Windows does not allow its name.');
    return real;
  }

  exists(uri: string): Promise<boolean> {
    return exists(this.fileSystem, uri);
  }

  async isLink(uri: string): Promise<boolean> {
    const entries = await this.fileSystem.list(parentUri(uri) ?? uri).catch(() => []);
    const name = baseName(uri).toLowerCase();
    return entries.some((entry) => entry.kind === 'link' && entry.name.toLowerCase() === name);
  }

  private rootOf(uri: string): Root | undefined {
    return this.roots.find((root) => isWithin(uri, root.uri));
  }

  /** With several roots, a path starts with its root's name. */
  private inRoots(path: string): string[] {
    const names = path.split('/');
    if (this.roots.length === 1) return this.roots.map(({ uri }) => names.reduce(childUri, uri));
    return this.roots.flatMap(({ uri }) =>
      this.nameOf(uri) === names[0] ? names.slice(1).reduce(childUri, uri) : [],
    );
  }

  private endingIn(path: string): NamedFile[] {
    return (this.byName.get(posix.basename(path)) ?? []).filter((file) =>
      `/${file.path}`.endsWith(`/${path}`),
    );
  }
}

function normalized(path: string): string {
  return posix.normalize(path.replaceAll('\\', '/')).replace(/(?<=.)\/$/, '');
}
