import ignore from 'ignore';
import { KEY_FILE_PATTERNS } from '../../../engine/model/skipRules';
import { baseName, childUri, isWithin, parentUri, relativePath } from '../../../engine/model/uris';
import type { EntryKind, FileSystem } from '../../platform/fileSystem';
import { VERSION_CONTROL } from '../files/walk';

/**
 * Which paths a set may name. A sets file may come with a cloned repository, and a file that is picked by name
 * overrules every skip rule, so a set must not reach keys or anything outside its folder.
 */
export class PathPolicy {
  private readonly keyFiles = ignore({ ignoreCase: true, allowRelativePaths: true }).add([
    ...KEY_FILE_PATTERNS,
  ]);
  private readonly realUris = new Map<string, Promise<string | undefined>>();
  private readonly listings = new Map<string, Promise<ReadonlyMap<string, EntryKind>>>();

  constructor(
    private readonly folder: string,
    private readonly fileSystem: FileSystem,
  ) {}

  /** Why a set may not name a URI below the folder, worded to follow "It is". */
  async whyForbidden(uri: string): Promise<string | undefined> {
    const [top = this.folder, realUri] = [await this.real(this.folder), await this.real(uri)];
    if (realUri === undefined) return 'behind a link whose target is unknown';
    if (!isWithin(realUri, top)) return 'behind a link that leaves the workspace folder';
    const path = relativePath(uri, this.folder);
    const target = relativePath(realUri, top);
    return this.whyNameIsForbidden(path) ?? (target === path ? undefined : this.whyNameIsForbidden(target));
  }

  /** Whether a path is meant as a glob. Brackets do not count: they are common in real names, such as app/[id]. */
  async isPattern(uri: string): Promise<boolean> {
    if (!/\*|\{[^{},]*,[^{}]*\}/.test(relativePath(uri, this.folder))) return false;
    return (await this.fileSystem.stat(uri).catch(() => undefined)) === undefined;
  }

  private whyNameIsForbidden(path: string): string | undefined {
    // Windows reads "a.key." and "a.key::$DATA" as "a.key".
    const names = path.split('/').map((name) =>
      name
        .toLowerCase()
        .replace(/:.*/s, '')
        .replace(/(?<![. ])[. ]+$/, ''),
    );
    if (names.some((name) => VERSION_CONTROL.has(name))) return "part of version control's own files";
    const last = names.at(-1);
    return last && this.keyFiles.ignores(last) ? 'a key file' : undefined;
  }

  /** The URI with links followed; a path that does not exist keeps its name. One listing serves a whole folder. */
  private real(uri: string): Promise<string | undefined> {
    return getOrCompute(this.realUris, uri, async () => {
      const resolved = async (): Promise<string | undefined> =>
        this.fileSystem.resolve?.(uri).catch(() => undefined);
      const parent = parentUri(uri);
      if (uri === this.folder || parent === undefined) return (await resolved()) ?? uri;
      const realParent = await this.real(parent);
      if (realParent === undefined) return undefined;

      const name = baseName(uri);
      const entries = await this.entriesOf(parent);
      const kind = entries.get(name);
      if (kind === 'link') return resolved();
      if (kind !== undefined) return childUri(realParent, name);
      // A name that is not listed may still exist in another case or Unicode form.
      const exists = await this.fileSystem.stat(uri).catch(() => undefined);
      return exists ? resolved() : childUri(realParent, name);
    });
  }

  private entriesOf(folder: string): Promise<ReadonlyMap<string, EntryKind>> {
    return getOrCompute(this.listings, folder, async () => {
      const entries = await this.fileSystem.list(folder).catch(() => []);
      return new Map(entries.map(({ name, kind }) => [name, kind]));
    });
  }
}

function getOrCompute<T>(known: Map<string, T>, key: string, compute: () => T): T {
  const value = known.get(key) ?? compute();
  known.set(key, value);
  return value;
}
