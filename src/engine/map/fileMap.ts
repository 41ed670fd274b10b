import { plural } from '../model/numbers';
import type { Item } from '../text/item';
import type { Folder } from './folderTree';
import { renderFolder, type VisibleEntries } from './mapText';
import { symbolList } from './symbolList';
import { type MapInput, unfold } from './unfold';

export interface FileMap {
  readonly text: string;
  readonly visible: VisibleEntries;
}

type Symbols = ReadonlyMap<Item, string>;

/** The rest is for the symbols of the files that the task needs. */
const NAMES_SHARE_WITH_TASK = 0.6;
const FIRST_ROUND_SYMBOLS = 3;
const MAX_SYMBOLS = { outline: Infinity, main: 8 } as const;
const MIN_SYMBOL_TOKENS = 20;

/** An indented tree of the files within about `limit` tokens. At the least it is one line with their number. */
export function fileMap(input: MapInput, limit: number): FileMap {
  const { tree, counter } = input;
  const outlinesTask = [...input.relevantSpans.keys()].some((file) => input.detailFor(file) === 'outline');
  const visible = unfold(input, outlinesTask ? limit * NAMES_SHARE_WITH_TASK : limit);
  const textWith = (symbols: Symbols): string =>
    renderFolder(tree, visible, symbols) || `(${plural(tree.fileCount, 'file')})\n`;
  const bare = textWith(new Map());
  const symbols = symbolsWithin(input, visible, limit - counter.count(bare));
  return { text: symbols.size > 0 ? textWith(symbols) : bare, visible };
}

/** Round by round, so that every file has a few symbols before any has many. Outlines go first. */
function symbolsWithin(
  { tree, priority, counter, detailFor, relevantSpans }: MapInput,
  visible: VisibleEntries,
  available: number,
): Symbols {
  const forTask = [...relevantSpans.keys()].filter((file) => visible.has(file));
  const files = [...new Set([...forTask, ...priority.sorted(visibleFiles(tree, visible))])];
  const symbols = new Map<Item, string>();
  const cost = (list = ''): number => (list === '' ? 0 : counter.count(`: ${list}`));
  let left = available;
  for (const detail of ['outline', 'main'] as const) {
    let growing = files.filter((file) => detailFor(file) === detail);
    for (
      let maxSymbols = FIRST_ROUND_SYMBOLS;
      growing.length > 0 && maxSymbols <= MAX_SYMBOLS[detail];
      maxSymbols = Math.ceil(maxSymbols * 1.5)
    ) {
      growing = growing.filter((file) => {
        if (left < MIN_SYMBOL_TOKENS) return false;
        const { text: list, hasMore } = symbolList(
          file,
          maxSymbols,
          detail === 'outline',
          relevantSpans.get(file),
        );
        const extra = cost(list) - cost(symbols.get(file));
        if (list === '' || extra > left) return false;
        symbols.set(file, list);
        left -= extra;
        return hasMore;
      });
    }
  }
  return symbols;
}

function visibleFiles({ files, folders }: Folder, visible: VisibleEntries): Item[] {
  const below = folders.flatMap((folder) => (visible.has(folder) ? visibleFiles(folder, visible) : []));
  return files.filter((file) => visible.has(file)).concat(below);
}
