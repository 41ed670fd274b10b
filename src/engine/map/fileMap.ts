import { plural, sum } from '../model/numbers';
import type { Item } from '../text/item';
import type { Folder } from './folderTree';
import { symbolList } from './symbolList';
import { fileLine, foldedLine, folderLine, type MapInput, moreLine, unfold } from './unfold';

export interface FileMap {
  readonly text: string;
  /** What has a line of its own; the rest is folded into counts. */
  readonly named: ReadonlySet<Item | Folder>;
}

type Symbols = ReadonlyMap<Item, string>;

/** The rest is for the symbols of the files that the task needs. */
const NAMES_SHARE_WITH_TASK = 0.6;
const FIRST_SYMBOLS = 3;
const MOST_SYMBOLS = { outline: Infinity, main: 8 } as const;
const LEAST_SYMBOL_TOKENS = 20;

/** An indented tree of the files within about `limit` tokens. At the least it is one line with their number. */
export function fileMap(input: MapInput, limit: number): FileMap {
  const { tree, counter } = input;
  const outlinesTask = [...input.needed.keys()].some((file) => input.detailFor(file) === 'outline');
  const named = unfold(input, outlinesTask ? limit * NAMES_SHARE_WITH_TASK : limit);
  const textWith = (symbols: Symbols): string =>
    render(tree, 0, { named, symbols }) || `(${plural(tree.fileCount, 'file')})\n`;
  const bare = textWith(new Map());
  const symbols = symbolsWithin(input, named, limit - counter.count(bare));
  return { text: symbols.size > 0 ? textWith(symbols) : bare, named };
}

/** Round by round, so that every file has a few symbols before any has many. Outlines go first. */
function symbolsWithin(
  { tree, precedence, counter, detailFor, needed }: MapInput,
  named: FileMap['named'],
  room: number,
): Symbols {
  const forTask = [...needed.keys()].filter((file) => named.has(file));
  const files = [...new Set([...forTask, ...precedence.sorted(namedFiles(tree, named))])];
  const symbols = new Map<Item, string>();
  const cost = (list = ''): number => (list === '' ? 0 : counter.count(`: ${list}`));
  let left = room;
  for (const detail of ['outline', 'main'] as const) {
    let growing = files.filter((file) => detailFor(file) === detail);
    for (
      let most = FIRST_SYMBOLS;
      growing.length > 0 && most <= MOST_SYMBOLS[detail];
      most = Math.ceil(most * 1.5)
    ) {
      growing = growing.filter((file) => {
        if (left < LEAST_SYMBOL_TOKENS) return false;
        const { text: list, goesOn } = symbolList(file, most, detail === 'outline', needed.get(file));
        const extra = cost(list) - cost(symbols.get(file));
        if (list === '' || extra > left) return false;
        symbols.set(file, list);
        left -= extra;
        return goesOn;
      });
    }
  }
  return symbols;
}

function namedFiles({ files, folders }: Folder, named: FileMap['named']): Item[] {
  const below = folders.flatMap((folder) => (named.has(folder) ? namedFiles(folder, named) : []));
  return files.filter((file) => named.has(file)).concat(below);
}

/** The lines inside a folder; '' if nothing in it is named. */
function render(folder: Folder, depth: number, shown: { named: FileMap['named']; symbols: Symbols }): string {
  const files = folder.files.filter((file) => shown.named.has(file));
  const folders = folder.folders.filter((child) => shown.named.has(child));
  if (files.length + folders.length === 0) return '';
  const hidden = folder.fileCount - files.length - sum(folders.map((child) => child.fileCount));
  return [
    ...files.map((file) => fileLine(file, depth, shown.symbols.get(file))),
    ...folders.map((child) => {
      const inside = render(child, depth + 1, shown);
      return inside === '' ? foldedLine(child, depth) : folderLine(child, depth) + inside;
    }),
    moreLine(hidden, depth),
  ].join('');
}
