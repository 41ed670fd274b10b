import type { TextItem } from '../input/item';
import { plural, sum } from '../numbers';
import type { Folder } from './folderTree';
import { fileLine, foldedLine, folderLine, moreLine } from './mapLines';
import { unfold, type MapInput } from './unfold';

export interface FileMap {
  readonly text: string;
  /** What has a line of its own; the rest is folded into counts. */
  readonly named: ReadonlySet<TextItem | Folder>;
}

/** An indented tree of the files within about `limit` tokens. At the least it is one line with their number. */
export function fileMap(input: MapInput, limit: number): FileMap {
  const named = unfold(input, limit);
  return { text: render(input.tree, 0, named) || `(${plural(input.tree.fileCount, 'file')})\n`, named };
}

/** The lines inside a folder; '' if nothing in it is named. */
function render(folder: Folder, depth: number, named: FileMap['named']): string {
  const files = folder.files.filter((file) => named.has(file));
  const folders = folder.folders.filter((child) => named.has(child));
  if (files.length + folders.length === 0) return '';
  const hidden = folder.fileCount - files.length - sum(folders.map((child) => child.fileCount));
  return [
    ...files.map((file) => fileLine(file, depth)),
    ...folders.map((child) => {
      const inside = render(child, depth + 1, named);
      return inside === '' ? foldedLine(child, depth) : folderLine(child, depth) + inside;
    }),
    moreLine(hidden, depth),
  ].join('');
}
