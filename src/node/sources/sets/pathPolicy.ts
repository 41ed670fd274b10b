import ignore from 'ignore';
import { memoize } from '../../../engine/model/memoize';
import { KEY_FILE_PATTERNS } from '../../../engine/model/skipRules';
import { baseName, childUri, isWithin, parentUri, relativePath } from '../../../engine/model/uris';
import type { FileSystem } from '../../platform/fileSystem';
import { VERSION_CONTROL } from '../files/walk';

/**
 * Which paths a set may name. A sets file may come with a cloned repository, and a file that is picked by name
 * overrules every skip rule, so a set must not reach keys or anything outside its folder.
 */
export class PathPolicy {
  private readonly keyFiles = ignore({ ignoreCase: true, allowRelativePaths: true }).add([
    ...KEY_FILE_PATTERNS,
  ]);

  constructor(
    private readonly folder: string,
    private readonly fileSystem: FileSystem,
  ) {}

  /** Why a set may not name a URI below the folder, worded to follow "It is". */
  async whyForbidden(uri: string): Promise<string | undefined> {
    const [top = this.folder, realPlace] = [await this.real(this.folder), await this.real(uri)];
    if (realPlace === undefined) return 'behind a link whose target is unknown';
    if (!isWithin(realPlace, top)) return 'behind a link that leaves the workspace folder';
    const path = relativePath(uri, this.folder);
    const target = relativePath(realPlace, top);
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
  private readonly real = memoize(async (uri: string): Promise<string | undefined> => {
    const resolved = async (): Promise<string | undefined> =>
      this.fileSystem.resolve?.(uri).catch(() => undefined);
    const parent = parentUri(uri);
    if (uri === this.folder || parent === undefined) return (await resolved()) ?? uri;
    const realParent = await this.real(parent);
    if (realParent === undefined) return undefined;

    const name = baseName(uri);
    const kind = (await this.kindsIn(parent)).get(name);
    // A name that is not listed may still exist in another case or Unicode form.
    const mayLeadElsewhere = kind ? kind === 'link' : await this.fileSystem.stat(uri).catch(() => undefined);
    return mayLeadElsewhere ? resolved() : childUri(realParent, name);
  });

  private readonly kindsIn = memoize(async (folder: string) => {
    const entries = await this.fileSystem.list(folder).catch(() => []);
    return new Map(entries.map(({ name, kind }) => [name, kind]));
  });
}
