import { plural } from '../../engine/model/numbers';
import type { BudgetFile, BudgetState } from '../budgetMessages';
import { button, element, type Component, setText } from '../dom';
import { fileLabels } from './labels';

type FileRow = Component<{ file: BudgetFile; largestTokens: number; exact: boolean }> & {
  control: HTMLElement;
};

/** The largest files, or with a task those that keep the most. Each has a bar of kept and cut tokens. */
export function largestFiles(open: (uri: string) => void, showCut: () => void): Component<BudgetState> {
  const list = element('ul', { 'aria-labelledby': 'largest-title' });
  const title = element('h2', { id: 'largest-title', class: 'ellipsis' });
  const legend = element(
    'ul',
    { class: 'legend muted', 'aria-hidden': 'true' },
    element('li', {}, element('span', { class: 'swatch fill context' }), 'Kept'),
    element('li', {}, element('span', { class: 'swatch fill cut' }), 'Cut'),
  );
  const allCut = button('link all-cut', showCut);
  const root = element('section', { class: 'largest' }, element('header', {}, title, legend), list, allCut);
  let rows = new Map<string, FileRow>();

  list.addEventListener('keydown', (event) => {
    const controls = [...rows.values()].map((row) => row.control);
    const at = controls.findIndex((control) => control === event.target);
    const to = { ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: controls.length - 1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    controls[to]?.focus();
  });

  return {
    root,
    update({ figures, exact }) {
      const files = figures?.largest ?? [];
      const before = [...rows.values()];
      const largestTokens = Math.max(0, ...files.map(({ tokens }) => tokens));
      setText(title, figures?.byKept ? 'Most kept' : 'Largest files');
      rows = new Map(files.map(({ uri }) => [uri, rows.get(uri) ?? fileRow(() => open(uri))]));
      for (const file of files) rows.get(file.uri)?.update({ file, largestTokens, exact });
      const cut = figures && figures.packedTokens > 0 ? figures.cut + figures.listed + figures.folded : 0;
      setText(allCut, `Show ${plural(cut, 'cut file')}…`);
      allCut.hidden = cut === 0;
      root.hidden = files.length + cut === 0;
      reorder(list, before, [...rows.values()]);
    },
  };
}

/** Moving a node drops its focus, so focus is restored: to the same file, or to the one now in its place. */
function reorder(list: HTMLElement, before: readonly FileRow[], after: readonly FileRow[]): void {
  if (before.length === after.length && before.every((row, index) => row === after[index])) return;
  const at = document.hasFocus() ? before.findIndex((row) => row.control === document.activeElement) : -1;
  list.replaceChildren(...after.map((row) => row.root));
  if (at === -1) return;
  const nextFocus = after.find((row) => row === before[at]) ?? after[at] ?? after.at(-1);
  nextFocus?.control.focus({ preventScroll: true });
}

function fileRow(open: () => void): FileRow {
  const name = element('span');
  const folder = element('span', { class: 'file-folder muted' });
  const tokens = element('span', { class: 'file-tokens muted' });
  const kept = element('span', { class: 'fill context' });
  const cut = element('span', { class: 'fill cut' });
  const place = element('span', { class: 'ellipsis' }, name, folder);
  const control = button('file row', open, place, tokens, element('span', { class: 'file-bar' }, kept, cut));
  return {
    root: element('li', {}, control),
    control,
    update({ file, largestTokens, exact }) {
      const labels = fileLabels(file, exact);
      const shares = fileSegments(file, largestTokens);
      setText(name, labels.name);
      setText(folder, labels.folder);
      setText(tokens, labels.tokens);
      control.title = control.ariaLabel = labels.description;
      setShare(kept, shares.kept);
      setShare(cut, shares.cut);
    },
  };
}

function setShare(fill: HTMLElement, share: number): void {
  fill.style.width = `${100 * share}%`;
  fill.hidden = share === 0;
}

/** A file's kept and cut parts, as fractions of the largest file. */
export function fileSegments(file: BudgetFile, largestTokens: number): { kept: number; cut: number } {
  const scale = Math.max(1, largestTokens);
  const kept = Math.min(file.keptTokens, file.tokens);
  return { kept: kept / scale, cut: (file.tokens - kept) / scale };
}
