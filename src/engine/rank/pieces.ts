import type { Span } from '../model/ranges';
import type { Lines } from '../text/lines';
import type { Section } from '../text/sections/section';

/** The unit of ranking: a small section whole, or a few lines of a large one. */
export interface Piece extends Span {
  /** The definitions and headings that it is, or lies in, innermost first. */
  readonly owners: readonly Section[];
  readonly isImports: boolean;
  readonly tokens: number;
  /** Shares of its lines: comments, branches and comparisons, returns and throws, and entries of a list or a table. */
  readonly comments: number;
  readonly logic: number;
  readonly exits: number;
  readonly listItems: number;
}

/** A section up to this size comes whole. */
export const MAX_WHOLE_SECTION_TOKENS = 220;
/** A longer doc comment is ranked apart from its code. */
const MAX_ATTACHED_DOC_TOKENS = 50;
/** Only a giant line makes a larger piece, and of that the fit keeps a part. */
const MAX_PIECE_TOKENS = 500;
/** Loose lines are gathered to about this size. */
const RUN_TOKENS = 110;

const COMMENT = /^\s*(?:\/\/|\/\*|\*(?:\s|\/|$)|#(?:\s|$)|<!--|-- )/;
const BLOCK_COMMENT = /"""|'''|\/\*/;
const LOGIC =
  /^[\s}]*(?:if|elif|elsif|else|unless|for|while|switch|match|case|try|catch|except)\b|&&|\|\||[=!]=/;
const EXIT = /^\s*(?:return|raise|throw|yield)\b/;

/** Covers all that is not blank, in order. */
export function piecesOf(sections: readonly Section[], lines: Lines): Piece[] {
  const pieces: Piece[] = [];
  const isComment = new Uint8Array(lines.count);
  const lineAt = (index: number): string => lines.text(index, index + 1).slice(0, 200);

  const add = (start: number, end: number, owners: readonly Section[], isImports = false): void => {
    let [nonBlank, comments, logic, exits, listItems] = [0, 0, 0, 0, 0];
    for (let index = start; index < end; index++) {
      const line = lineAt(index);
      if (line.trim() === '') continue;
      nonBlank++;
      if (isComment[index] || COMMENT.test(line)) comments++;
      else if (LOGIC.test(line)) logic++;
      else if (EXIT.test(line)) exits++;
      else if (line.endsWith(',\n')) listItems++;
    }
    if (nonBlank === 0) return;
    const tokens = Math.min(MAX_PIECE_TOKENS, lines.tokens(start, end));
    pieces.push({
      start,
      end,
      owners,
      isImports,
      tokens,
      comments: comments / nonBlank,
      logic: logic / nonBlank,
      exits: exits / nonBlank,
      listItems: listItems / nonBlank,
    });
  };

  const addLoose = (start: number, end: number, owners: readonly Section[], isImports = false): void => {
    let from = start;
    for (let at = start + 1; at < end; at++) {
      const size = lines.tokens(from, at);
      const isBreak = size >= (lines.length(at - 1, at) <= 1 ? RUN_TOKENS / 2 : RUN_TOKENS * 1.5);
      const isLong = lines.tokens(at, at + 1) > MAX_WHOLE_SECTION_TOKENS;
      if (isLong || (isBreak && lines.tokens(at, end) > RUN_TOKENS / 4)) {
        add(from, at, owners, isImports);
        from = at;
      }
    }
    add(from, end, owners, isImports);
  };

  const divide = (span: Span, children: readonly Section[], owners: readonly Section[]): void => {
    markComments(children, lines, isComment);
    let from = span.start;
    for (const child of children) {
      const isOwner = child.kind === 'definition' || child.kind === 'heading';
      const isImports = child.kind === 'imports';
      const { doc } = child;
      const longDoc = doc && lines.tokens(doc.start, doc.end) > MAX_ATTACHED_DOC_TOKENS ? doc : undefined;
      const isSmall = !longDoc && lines.tokens(child.start, child.end) <= MAX_WHOLE_SECTION_TOKENS;
      const standsAlone = isOwner || isImports || !isSmall;
      if (standsAlone || lines.tokens(from, child.end) > RUN_TOKENS) {
        if (standsAlone || lines.tokens(from, child.start) > RUN_TOKENS / 4) {
          addLoose(from, child.start, owners);
          from = child.start;
        }
      }
      if (!standsAlone) continue;
      const inner = isOwner ? [child, ...owners] : owners;
      if (isSmall) add(child.start, child.end, inner, isImports);
      else if (isImports) addLoose(child.start, child.end, owners, true);
      else if (longDoc) {
        // A docstring goes with the header above it, and a comment above the header stands alone.
        const { end } = longDoc;
        addLoose(child.start, end, inner);
        const rest = { start: end, end: child.end };
        if (
          lines.tokens(end, child.end) <= MAX_WHOLE_SECTION_TOKENS &&
          !child.children.some(({ kind }) => kind === 'definition')
        )
          add(end, child.end, inner);
        else
          divide(
            rest,
            child.children.filter(({ start }) => start >= end),
            inner,
          );
      } else divide(child, child.children, inner);
      from = child.end;
    }
    addLoose(from, span.end, owners);
  };

  divide({ start: 0, end: lines.count }, sections, []);
  return pieces;
}

/** A section is looked into only if it may hold a block comment: scanning every small function's body takes long. */
function markComments(sections: readonly Section[], lines: Lines, isComment: Uint8Array): void {
  for (const section of sections) {
    const span = section.kind === 'comment' || section.kind === 'licence' ? section : section.doc;
    if (span) isComment.fill(1, span.start, span.end);
    if (BLOCK_COMMENT.test(lines.text(span?.end ?? section.start, section.end)))
      markComments(section.children, lines, isComment);
  }
}
