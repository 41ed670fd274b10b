import { docSummary } from '../cut/codePlan';
import type { PlannedSpan } from '../cut/excerptBuilder';
import type { Span } from '../model/ranges';
import { type Definition, definitionsOf } from '../text/definitions';
import type { Lines } from '../text/lines';
import type { Section } from '../text/sections/section';
import { type CentralFile, type CodeRanking, signatureWeight } from './centrality';

export interface Signature extends PlannedSpan {
  /** What a reader gains for each of its tokens. */
  readonly worth: number;
}

/** Added to each one's cost, so that the shortest do not win by that alone. */
const OVERHEAD_TOKENS = 60;
const MAX_WHOLE_DOC_TOKENS = 90;
const MAX_WHOLE_DEFINITION_TOKENS = 45;
/** A type without methods is its fields, so one of up to this size is kept whole. */
const MAX_WHOLE_TYPE_TOKENS = 400;
/** After so many of a file's signatures, the next is worth half as much. */
const HALF_WORTH_COUNT = 12;

/** The headers of a file's definitions with the first sentence of their docs, and the fields of its types. Best first. */
export function signaturesOf(
  ranking: CodeRanking,
  { file, centrality }: CentralFile,
  lines: Lines,
): Signature[] {
  const definitions = file.document.derived(definitionsOf);
  const tokensOf = ({ start, end }: Span): number => lines.tokens(start, end);
  const signatures: Signature[] = [];
  for (const [at, definition] of definitions.entries()) {
    const { section, kind, name } = definition;
    const { header = section } = section;
    // Of a run of overloads, the last has the body.
    if (definitions[at + 1]?.name === name && kind === 'function') continue;
    const weight = Math.sqrt(centrality) * signatureWeight(ranking, definition);
    // Such a header stops in mid-statement, so it comes only with all of a short definition.
    const isOpen = /(?:[(=]|=>)\n$/.test(lines.text(header.end - 1, header.end));
    const isShort = tokensOf({ start: header.start, end: section.end }) <= MAX_WHOLE_DEFINITION_TOKENS;
    if (isOpen && !isShort) continue;
    const doc = docOf(definition, lines);
    const cost = OVERHEAD_TOKENS + tokensOf(header) + (doc ? tokensOf(doc) : 0);
    signatures.push({
      start: header.start,
      end: isShort ? section.end : header.end,
      closer: doc,
      worth: weight / cost,
    });
    const fields = { start: header.end, end: section.end };
    if (kind === 'type' && tokensOf(fields) <= MAX_WHOLE_TYPE_TOKENS && !section.children.some(hasBody))
      signatures.push({ ...fields, worth: weight / (cost + tokensOf(fields)) });
  }
  return signatures
    .sort((a, b) => b.worth - a.worth)
    .map((signature, at) => ({ ...signature, worth: signature.worth / (1 + at / HALF_WORTH_COUNT) }));
}

/** The start of a long comment above a header would need a marker of its own, which only a type is worth. */
function docOf({ section: { doc, header }, kind }: Definition, lines: Lines): Span | undefined {
  if (!doc) return undefined;
  // With the decorators that stand between it and the header.
  if (lines.tokens(doc.start, doc.end) <= MAX_WHOLE_DOC_TOKENS)
    return { start: doc.start, end: Math.max(doc.end, header?.start ?? 0) };
  return kind === 'type' || doc.start > (header?.start ?? 0) ? docSummary(doc, lines) : undefined;
}

export function publicHeadersOf({ definitions }: CentralFile): Span[] {
  return definitions.flatMap(({ isPublic, kind, section }) =>
    isPublic && kind !== 'value' ? (section.header ?? []) : [],
  );
}

function hasBody({ kind, header, end }: Section): boolean {
  return kind === 'definition' && header !== undefined && header.end < end;
}
