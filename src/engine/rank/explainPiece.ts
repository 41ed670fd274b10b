import type { Span } from '../model/ranges';
import type { Item } from '../text/item';
import { mentionsOf } from './paths';
import type { PieceCandidate } from './rankPieces';
import { lowerBound, type WeightedQuery } from './termIndex';

const MAX_TERMS_SHOWN = 3;

/** The plainest true reason to keep a piece. */
export function explainPiece(
  { file, features, nearCitation }: PieceCandidate,
  search: WeightedQuery,
): string {
  const { piece } = features;
  const [owner] = piece.owners;
  if (nearCitation === 1) return 'holds a line that the task cites';
  if (features.owner?.isNamed && owner?.kind === 'definition') {
    const isWhole = piece.start === owner.start && piece.end === owner.end;
    return `${isWhole ? 'defines' : 'is part of'} ${owner.name}, which the task names`;
  }
  const own = termsIn(piece, file, search);
  if (own) return `matches ${own}`;
  const around = owner?.name && termsIn(owner, file, search);
  if (around) return `is part of ${owner.name}, which matches ${around}`;
  if (mentionsOf(file.path, search.query).length > 0) return 'is in a file that the task names';
  return search.hitsOf(file).lines.length > 0
    ? 'is in a file that matches the task'
    : 'has a path that matches the task';
}

/** The best terms in a span, quoted, without those that are part of a better one. */
function termsIn({ start, end }: Span, file: Item, search: WeightedQuery): string {
  const { query, termWeights, nameWeights } = search;
  const { lines, terms } = search.hitsOf(file);
  const found = [...new Set(terms.slice(lowerBound(lines, start), lowerBound(lines, end)))]
    .filter((term) => query.terms[term]?.kind !== 'pair')
    .sort(
      (a, b) =>
        (nameWeights[b] ?? 0) - (nameWeights[a] ?? 0) || (termWeights[b] ?? 0) - (termWeights[a] ?? 0),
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
