import { mentionsOf } from './paths';
import type { RankedPiece } from './rankPieces';
import { firstFrom, type Search } from './search';

const MOST_TERMS_SHOWN = 3;

/** The plainest true reason to keep a piece. */
export function whyOf({ file, piece, signals }: RankedPiece, search: Search): string {
  const [owner] = piece.owners;
  if (signals.cited === 1) return 'holds a line that the task cites';
  if (signals.named && owner?.kind === 'definition') return `defines ${owner.name}, which the task names`;
  const own = termsIn(piece.start, piece.end);
  if (own) return `matches ${own}`;
  if (signals.callee > 0 && owner?.kind === 'definition')
    return `defines ${owner.name}, which a better match mentions`;
  const around = owner?.name && termsIn(owner.start, owner.end);
  if (around) return `is part of ${owner.name}, which matches ${around}`;
  if (mentionsOf(file.path, search.query).length > 0) return 'is in a file that the task names';
  return search.hitsOf(file).lines.length > 0
    ? 'is in a file that matches the task'
    : 'has a path that matches the task';

  function termsIn(start: number, end: number): string {
    const { query, worth } = search;
    const { lines, terms } = search.hitsOf(file);
    const found = [...new Set(terms.slice(firstFrom(lines, start), firstFrom(lines, end)))]
      .filter((term) => query.terms[term]?.kind !== 'pair')
      .sort((a, b) => (worth[b] ?? 0) - (worth[a] ?? 0))
      .map((term) => query.terms[term]?.text ?? '');
    const distinct = found.filter(
      (text, at) => !found.slice(0, at).some((better) => better.toLowerCase().includes(text.toLowerCase())),
    );
    return distinct
      .slice(0, MOST_TERMS_SHOWN)
      .map((text) => `"${text}"`)
      .join(', ');
  }
}
