import type { Span } from '../model/ranges';
import type { CutInput, ExcerptBuilder } from './excerptBuilder';

/** Of what precedes the first file of a patch, such as its author and subject. */
const PREAMBLE_LINES = 8;

/** Whole hunks, each under its file's header: every file's first, then their second, and so on. */
export function* diffPlan({ sections }: CutInput): Generator<Span[]> {
  yield [{ start: 0, end: Math.min(sections[0]?.start ?? 0, PREAMBLE_LINES) }];
  let files = sections.map((file) => (file.children.length > 0 ? file.children : [file]));
  const hunks: Span[] = [];
  for (let index = 0; files.length > 0; index++) {
    for (const file of files) hunks.push(...file.slice(index, index + 1));
    files = files.filter((file) => file.length > index + 1);
  }
  yield hunks;
  yield sections.flatMap(({ header }) => header ?? []);
}

export function keepsAHunk({ sections }: CutInput, builder: ExcerptBuilder): boolean {
  return sections.some(({ children }) => children.some((hunk) => !builder.omitsAny(hunk)));
}

/** Whether a stop after line `index` would make a replacement read as a removal. */
export function splitsAChange({ lines }: CutInput, index: number): boolean {
  const markAt = (at: number): string =>
    at < lines.count ? lines.text(at, at + 1).charAt(lines.prefixLength(at)) : '';
  return markAt(index) === '-' && /[-+]/.test(markAt(index + 1));
}

/** The newest commits, up to the first that does not fit. */
export function gitLogPlan({ sections }: CutInput, builder: ExcerptBuilder): Iterable<Span>[] {
  function* newestFirst(): Generator<Span> {
    for (const commit of sections) {
      yield commit;
      if (builder.omitsAny(commit)) return;
    }
  }
  return [newestFirst()];
}
