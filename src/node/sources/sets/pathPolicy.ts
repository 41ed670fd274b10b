import ignore from 'ignore';
import { KEY_FILE_PATTERNS } from '../../../engine/model/skipRules';
import { baseName, childUri, isWithin, parentUri, relativePath } from '../../../engine/model/uris';
import type { EntryKind, FileSystem } from '../../platform/fileSystem';
import { VERSION_CONTROL } from '../files/walk';

/** What a set may name. Its file may come from a stranger, while a pick by name overrules every skip rule. */
export class Bounds {
  private readonly keyFiles = ignore({ ignoreCase: true, allowRelativePaths: true }).add([
    ...KEY_FILE_PATTERNS,
  ]);
  private readonly places = new Map<string, Promise<string | undefined>>();
  private readonly listings = new Map<string, Promise<ReadonlyMap<string, EntryKind>>>();

  constructor(
    private readonly folder: string,
    private readonly fileSystem: FileSystem,
  ) {}

  /** Why a place below the folder is barred, as in "It is …". */
  async bar(uri: string): Promise<string | undefined> {
    const [top = this.folder, real] = [await this.real(this.folder), await this.real(uri)];
    if (real === undefined) return 'behind a link whose target is unknown';
    if (!isWithin(real, top)) return 'behind a link that leaves the workspace folder';
    const path = relativePath(uri, this.folder);
    const target = relativePath(real, top);
    return this.barByName(path) ?? (target === path ? undefined : this.barByName(target));
  }

  /** Brackets are left alone: they are common in real names, such as app/[id]. */
  async isPattern(uri: string): Promise<boolean> {
    if (!/\*|\{[^{},]*,[^{}]*\}/.test(relativePath(uri, this.folder))) return false;
    return (await this.fileSystem.stat(uri).catch(() => undefined)) === undefined;
  }

  private barByName(path: string): string | undefined {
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

  /** With links followed; what does not exist stays where it is named. One listing serves a whole folder. */
  private real(uri: string): Promise<string | undefined> {
    return remembered(this.places, uri, async () => {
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
      // Unlisted, it may still exist under another spelling.
      const exists = await this.fileSystem.stat(uri).catch(() => undefined);
      return exists ? resolved() : childUri(realParent, name);
    });
  }

  private entriesOf(folder: string): Promise<ReadonlyMap<string, EntryKind>> {
    return remembered(this.listings, folder, async () => {
      const entries = await this.fileSystem.list(folder).catch(() => []);
      return new Map(entries.map(({ name, kind }) => [name, kind]));
    });
  }
}

function remembered<T>(known: Map<string, T>, key: string, workOut: () => T): T {
  const value = known.get(key) ?? workOut();
  known.set(key, value);
  return value;
}
