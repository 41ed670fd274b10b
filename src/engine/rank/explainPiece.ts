import type { Span } from '../model/ranges';
import type { Item } from '../text/item';
import type { Feedback } from './feedback';
import { mentionsOf } from './mentions';
import type { PieceFeatures } from './pieceFeatures';
import { lowerBound, type WeightedQuery } from './termIndex';

const MAX_TERMS_SHOWN = 3;

/** The plainest true reason to keep a piece. */
export function explainPiece(features: PieceFeatures, search: WeightedQuery, feedback: Feedback): string {
  const { file, piece, nearCitation } = features;
  const [owner] = piece.owners;
  if (nearCitation === 1) return 'holds a line that the task cites';
  if (features.owner?.isNamedAsCode && owner?.kind === 'definition') {
    const isWhole = piece.start === owner.start && piece.end === owner.end;
    return `${isWhole ? 'defines' : 'is part of'} ${owner.name}, which the task names`;
  }
  const own = termsIn(piece, file, search);
  if (own) return `matches ${own}`;
  const around = owner?.name && termsIn(owner, file, search);
  if (around) return `is part of ${owner.name}, which matches ${around}`;
  if (owner?.kind === 'definition' && feedback.used.has(features.owner?.name ?? ''))
    return `is part of ${owner.name}, which the best matches use`;
  if (mentionsOf(file.path, search.query.mentions).length > 0) return 'is in a file that the task names';
  return search.hitsOf(file).lines.length > 0
    ? 'is in a file that matches the task'
    : 'has a path that matches the task';
}

/** The best terms in a span, quoted, without those that are part of a better one. */
function termsIn({ start, end }: Span, file: Item, search: WeightedQuery): string {
  const { query, weights } = search;
  const { lines, terms } = search.hitsOf(file);
  const found = [...new Set(terms.slice(lowerBound(lines, start), lowerBound(lines, end)))]
    .filter((term) => query.terms[term]?.kind !== 'pair')
    .sort(
      (a, b) =>
        (weights.names[b] ?? 0) - (weights.names[a] ?? 0) || (weights.all[b] ?? 0) - (weights.all[a] ?? 0),
    )
    .map((term) => query.terms[term]?.text ?? '');
  const distinct = found.filter(
    (text, at) => !found.slice(0, at).some((better) => better.toLowerCase().includes(text.toLowerCase())),
  );
  return distinct
    .slice(0, MAX_TERMS_SHOWN)
    .map((text) => `"${text}"`)
    .join(', ');
}
