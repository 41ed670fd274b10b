import { folderTree } from '../map/folderTree';
import { symbolList } from '../map/symbolList';
import { plural } from '../model/numbers';
import { safeName } from '../render/layout';
import type { Item } from '../text/item';
import type { Section } from '../text/sections/section';
import { signatureOf, symbolsOf } from '../text/symbols';
import { snippet, titleOf } from './format';

const SYMBOLS_PER_FILE = 4;

/** Each definition's lines and signature, or each heading's, indented by depth. */
export function outlineFile(file: Item, sections: readonly Section[]): string {
  const rows = symbolsOf(sections).map(({ names, section }) => {
    const { name = '', start, end } = section;
    const label = snippet(signatureOf(file, section));
    return `${'  '.repeat(names.length - 1)}${start + 1}-${end} ${label.includes(name) ? label : snippet(name)}`;
  });
  return [titleOf(file), ...(rows.length > 0 ? rows : ['No symbols or headings. Use read.'])].join('\n');
}

/** One level of the folder at `path`, which holds all of `files`: its folders, then its files. */
export function outlineFolder(files: readonly Item[], path: string): string {
  const prefix = path === '' ? '' : `${path}/`;
  const tree = folderTree(files.map((file) => ({ ...file, path: file.path.slice(prefix.length) })));
  return [
    ...tree.folders.map(
      ({ name, fileCount }) => `${safeName(prefix + name)}/ (${plural(fileCount, 'file')})`,
    ),
    ...tree.files.map((file) =>
      [titleOf({ ...file, path: prefix + file.path }), symbolList(file, SYMBOLS_PER_FILE, false).text]
        .filter(Boolean)
        .join(': '),
    ),
  ].join('\n');
}
