import { memoize } from '../../../engine/model/memoize';
import { joinRanges } from '../../../engine/model/ranges';
import { baseName, childUri, foldedName, parentUri } from '../../../engine/model/uris';
import { isOriginUri } from '../../../engine/selection/origin';
import { ruledUris } from '../../../engine/selection/picks';
import type { Rule, Selection } from '../../../engine/selection/selection';
import type { FileSystem } from '../../platform/fileSystem';
import { createCheckpoint } from '../../platform/yieldToEventLoop';
import { checkDepth } from './depth';

/**
 * Where a file system ignores case or Unicode form, many URIs name one file, while rules are looked up with `===`.
 * This gives each URI the spelling that a walk from `roots` meets. Make a new one when files come or go.
 */
export class Spelling {
  private readonly known = new Map<string, string>();
  private last?: { readonly given: Selection; readonly result: Selection };

  constructor(
    private readonly fileSystem: FileSystem,
    readonly roots: readonly string[],
  ) {}

  /** The same object if it is spelled right. Throws `PackError` for a path that is too deep. */
  async ofSelection(given: Selection): Promise<Selection> {
    if (this.last?.given === given) return this.last.result;
    const moves = await this.misspelled(ruledUris(given));
    let result = given;
    if (moves.size > 0) {
      const rules = Object.fromEntries(Object.entries(given).filter(([uri]) => !moves.has(uri)));
      for (const [from, to] of moves) rules[to] = merged(rules[to] ?? {}, given[from] ?? {});
      result = rules;
    }
    this.last = { given, result };
    return result;
  }

  async ofKeys<T>(byUri: Readonly<Record<string, T>>): Promise<Readonly<Record<string, T>>> {
    const moves = await this.misspelled(Object.keys(byUri));
    if (moves.size === 0) return byUri;
    return Object.fromEntries(Object.entries(byUri).map(([uri, value]) => [moves.get(uri) ?? uri, value]));
  }

  private async misspelled(uris: readonly string[]): Promise<Map<string, string>> {
    const checkpoint = createCheckpoint(undefined);
    const moves = new Map<string, string>();
    for (const uri of uris) {
      let spelled = this.known.get(uri);
      if (spelled === undefined) {
        checkDepth(uri, this.roots);
        await checkpoint();
        spelled = await this.of(uri);
      }
      if (spelled !== uri) moves.set(uri, spelled);
    }
    return moves;
  }

  private async of(uri: string): Promise<string> {
    const parent = parentUri(uri);
    if (parent === undefined || isOriginUri(uri) || this.roots.includes(uri)) return uri;
    const known = this.known.get(uri);
    if (known !== undefined) return known;
    const folder = this.known.get(parent) ?? (await this.of(parent));
    const name = await this.storedName(folder, baseName(uri));
    const isRight = folder === parent && name === baseName(uri);
    const spelled = (await this.rootAt(folder, name)) ?? (isRight ? uri : childUri(folder, name));
    this.known.set(uri, spelled);
    return spelled;
  }

  /** A root keeps the spelling that it was opened with. */
  private async rootAt(folder: string, name: string): Promise<string | undefined> {
    for (const root of this.roots) {
      if (foldedName(baseName(root)) !== foldedName(name)) continue;
      const parent = parentUri(root);
      if (parent === undefined || parent.toLowerCase() !== folder.toLowerCase()) continue;
      if ((await this.of(parent)) === folder && (await this.storedName(folder, baseName(root))) === name)
        return root;
    }
    return undefined;
  }

  /** The file system decides: a name that it opens but does not list is another spelling of one that it lists. */
  private async storedName(folder: string, name: string): Promise<string> {
    const names = await this.namesIn(folder);
    if (names.has(name)) return name;
    const stored = (await this.foldedNamesIn(folder)).get(foldedName(name));
    if (stored === undefined) return name;
    return this.fileSystem.stat(childUri(folder, name)).then(
      () => stored,
      () => name,
    );
  }

  private readonly namesIn = memoize(async (folder: string): Promise<ReadonlySet<string>> => {
    const entries = await this.fileSystem.list(folder).catch(() => []);
    return new Set(entries.map(({ name }) => name));
  });

  private readonly foldedNamesIn = memoize(
    async (folder: string) =>
      new Map(Array.from(await this.namesIn(folder), (name) => [foldedName(name), name])),
  );
}

/** What either spelling keeps out stays out, and a file that one of them picks whole is whole. */
function merged(rule: Rule, other: Rule): Rule {
  // A tool's path is ticked without being picked, and another spelling must not get it past an unticked folder.
  const states = [rule.state, other.picked || other.state !== 'ticked' ? other.state : undefined];
  const state = (['removed', 'unticked', 'ticked'] as const).find((strictest) => states.includes(strictest));
  const isWhole = [rule, other].some(({ picked, lines }) => picked && !lines);
  const lines = isWhole ? [] : joinRanges([...(rule.lines ?? []), ...(other.lines ?? [])]);
  const fields = Object.entries<unknown>({
    ...other,
    ...rule,
    state,
    lines: lines.length > 0 ? lines : undefined,
  });
  return Object.fromEntries(fields.filter(([, value]) => value !== undefined));
}
