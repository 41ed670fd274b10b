// Each outline has several forms, and the fullest that fits one page is given.
import { type Folder, folderTree } from '../map/folderTree';
import { label, symbolList } from '../map/symbolList';
import { maxOf, plural } from '../model/numbers';
import { safeName } from '../render/layout';
import type { Item } from '../text/item';
import type { Section } from '../text/sections/section';
import { type FileSymbol, signatureOf, symbolsNamed, symbolsOf } from '../text/symbols';
import { snippet, titleOf } from './format';
import { fitsOnePage, type PageLimits } from './page';
import { quoted, ToolInputError } from './toolInputError';

const SYMBOLS_PER_FILE = 4;
const NAMES_PER_FOLDER = 24;
const NAMES_PER_ROW = 10;

/** The definitions or headings of a file, or of one `symbol` in it, with their lines. */
export function outlineFile(
  file: Item,
  all: readonly Section[],
  symbol: string | undefined,
  limits: PageLimits,
): string {
  const sections = symbol === undefined ? all : symbolsNamed(file, all, symbol);
  const symbols = symbolsOf(sections);
  const title = titleOf(file);
  if (symbols.length === 0) {
    if (symbol === undefined) return `${title}\nNo symbols or headings. Use read.`;
    throw new ToolInputError(
      `This file defines no ${quoted(symbol)}. Leave symbol out for those that it has.`,
    );
  }
  const signatures = [title, ...symbols.map((each) => signatureRow(file, each))].join('\n');
  if (fitsOnePage(signatures, limits)) return signatures;

  const tops = outermost(sections).map((section) => ({ section, members: outermost(section.children) }));
  const folded = (note: string, membersOf: (members: Section[]) => string[]): string => {
    const entries = tops.map(({ section, members }) => ({
      text: [`${nameOf(section)} ${section.start + 1}-${section.end}`, membersOf(members).join(', ')]
        .filter(Boolean)
        .join(': '),
      isAlone: members.length > 0,
    }));
    return [`${title}, by name only. ${note}`, ...inRows(entries)].join('\n');
  };
  const withLines = folded('Give symbol for the signatures in one.', (members) =>
    members.map((member) => `${nameOf(member)} ${member.start + 1}`),
  );
  if (fitsOnePage(withLines, limits)) return withLines;
  // The members of one symbol are never cut: no other call would give them.
  if (symbol !== undefined) {
    const names = folded('Read one by its name.', (members) => members.map(nameOf));
    return fitsOnePage(names, limits) ? names : withLines;
  }
  const upTo = (most: number): string =>
    folded('Give symbol for all the members of one.', (members) => mainNames(members, most));
  return fullest(maxOf(tops.map(({ members }) => members.length)), upTo, limits) ?? withLines;
}

/** The folder at `path`, which holds all of `files`: its folders with what they hold, then its files. */
export function outlineFolder(files: readonly Item[], path: string, limits: PageLimits): string {
  const prefix = path === '' ? '' : `${path}/`;
  const tree = folderTree(files.map((file) => ({ ...file, path: file.path.slice(prefix.length) })));
  const own = tree.files.map((file) => ({ ...file, path: prefix + file.path }));
  const listing = (detail: number): string =>
    [
      ...tree.folders.map((folder) =>
        folderRow(folder, prefix, (detail * NAMES_PER_FOLDER) / SYMBOLS_PER_FILE),
      ),
      ...own.map((file) => fileRow(file, detail)),
    ].join('\n');
  const names = [
    ...tree.folders.map(({ name, fileCount }) => `${safeName(name)}/ (${fileCount})`),
    ...tree.files.map((file) => safeName(file.path)),
  ];
  const mayFit = names.length <= limits.maxLines;
  return (
    (mayFit ? fullest(SYMBOLS_PER_FILE, listing, limits) : undefined) ??
    [
      `${safeName(prefix || './')} (${plural(files.length, 'file')}), by name only:`,
      ...inRows(names.map((text) => ({ text }))),
    ].join('\n')
  );
}

/** Files from anywhere, such as those that a glob matches. */
export function outlineList(files: readonly Item[], limits: PageLimits): string {
  const count = `${plural(files.length, 'file')}:`;
  const listing = (detail: number): string =>
    [count, ...files.map((file) => fileRow(file, detail))].join('\n');
  return (
    (files.length < limits.maxLines ? fullest(SYMBOLS_PER_FILE, listing, limits) : undefined) ??
    [count, ...files.map(({ path }) => safeName(path))].join('\n')
  );
}

/** The text for the largest detail from 0 to `most` that fits one page. */
function fullest(most: number, textFor: (detail: number) => string, limits: PageLimits): string | undefined {
  let best: string | undefined;
  for (let [low, high, detail] = [0, most, most]; low <= high; detail = (low + high) >> 1) {
    const text = textFor(detail);
    if (fitsOnePage(text, limits)) [best, low] = [text, detail + 1];
    else high = detail - 1;
  }
  return best;
}

function signatureRow(file: Item, { names, section }: FileSymbol): string {
  const { name = '', start, end } = section;
  const signature = snippet(signatureOf(file, section));
  return `${'  '.repeat(names.length - 1)}${start + 1}-${end} ${signature.includes(name) ? signature : snippet(name)}`;
}

function outermost(sections: readonly Section[]): Section[] {
  return symbolsOf(sections).flatMap(({ names, section }) => (names.length === 1 ? section : []));
}

/** Public members are kept before private ones, and long ones before short. */
function mainNames(members: readonly Section[], most: number): string[] {
  const isPrivate = ({ name = '' }: Section): number => Number(/^[_#]/.test(name));
  const ranked = members.toSorted(
    (a, b) => isPrivate(a) - isPrivate(b) || b.end - b.start - (a.end - a.start),
  );
  const kept = new Set(ranked.slice(0, most));
  const namesOf = (some: readonly Section[]): string[] => [...new Set(some.map(nameOf))];
  return withRest(namesOf(members.filter((member) => kept.has(member))), namesOf(members).length);
}

function folderRow({ name, fileCount, folders, files }: Folder, prefix: string, most: number): string {
  const title = `${safeName(prefix + name)}/ (${plural(fileCount, 'file')})`;
  const names = [
    ...folders.toSorted((a, b) => b.fileCount - a.fileCount).map((folder) => `${safeName(folder.name)}/`),
    ...files.map(({ path }) => safeName(path.slice(path.lastIndexOf('/') + 1))),
  ];
  return most === 0 ? title : `${title}: ${withRest(names.slice(0, most), names.length).join(', ')}`;
}

function fileRow(file: Item, symbols: number): string {
  return [titleOf(file), symbols > 0 && symbolList(file, symbols, false).text].filter(Boolean).join(': ');
}

function withRest(names: string[], total: number): string[] {
  return names.length < total ? [...names, `+${total - names.length} more`] : names;
}

function nameOf({ name = '' }: Section): string {
  return label(name);
}

/** Several entries share a row, but for those that stand alone. */
function inRows(entries: readonly { text: string; isAlone?: boolean }[]): string[] {
  const rows: string[][] = [];
  let open: string[] | undefined;
  for (const { text, isAlone } of entries) {
    if (isAlone || !open || open.length === NAMES_PER_ROW) rows.push((open = []));
    open.push(text);
    if (isAlone) open = undefined;
  }
  return rows.map((row) => row.join(', '));
}
