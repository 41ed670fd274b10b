import { BARE_ASSENT, CLOSING_OFFER, CLOSING_WORDS, OPENING_FILLER, OPENING_WORDS } from './fillerPatterns';

/** Takes an answer piece by piece and gives back what may be shown so far. */
export interface StreamFilter {
  push(text: string): string;
  /** What was held back and is to be shown after all. */
  end(): string;
}

/** No stock sentence is longer, so nothing is held back for longer. */
const LONGEST_FILLER = 120;
const MOST_CLOSING_SENTENCES = 3;
const FIRST_SENTENCE = /^[^\n]*?[.!:](?=\s)/;
const SENTENCE_BREAK = /(?<=[.!?]) +|\s*\n\s*/g;
/** "Is it safe", "…, right?", and "can you" unless it asks for something to be done. */
const YES_OR_NO =
  /(^|[.!?,\n]\s*)(is|are|was|were|does|did|has|should|(do|have) (you|we|i|they)|(can|could|will|would)(?! you (please|help|explain|show|write|fix|add|give|tell|make)))\b|, *[\w' ]{2,12}\?/i;
/** There such sentences are what was asked for. */
const ASKS_FOR_WORDING = /\b(translate|rephrase|reword|proofread|draft|e-?mail|letter|verbatim)\b/i;

/** Drops an answer's opening filler and closing offers of help, however it is split into pieces. */
export function conciseFilter(question: string): StreamFilter {
  if (ASKS_FOR_WORDING.test(question.slice(0, 200))) return { push: (piece) => piece, end: () => '' };
  const assentIsAnswer = YES_OR_NO.test(question.slice(-1_000));
  let text = '';
  /** Where the answer proper starts; undefined while that is open. */
  let start: number | undefined;
  let shown = 0;

  const showUpTo = (end: number): string => {
    const piece = text.slice(shown, Math.max(shown, end));
    shown += piece.length;
    return piece;
  };
  const findStart = (ended: boolean): void => {
    if (start !== undefined) return;
    start = answerStart(text, ended, assentIsAnswer);
    shown = start ?? 0;
  };

  return {
    push(piece) {
      text += piece;
      findStart(false);
      return start === undefined ? '' : showUpTo(closingStart(text, start, couldClose));
    },
    end() {
      findStart(true);
      const closing = closingStart(text, start ?? 0, (sentence) => CLOSING_OFFER.test(sentence));
      const isOffer = text.slice(closing).trim() !== '' && isPlainProse(text, closing);
      return showUpTo(isOffer ? closing : text.length);
    },
  };
}

/** Past the opening filler. An answer that is nothing else is kept. */
function answerStart(text: string, ended: boolean, assentIsAnswer: boolean): number | undefined {
  for (let at = 0; ;) {
    const rest = text.slice(at).trimStart();
    if (rest === '') return ended ? 0 : undefined;
    const sentence = FIRST_SENTENCE.exec(rest.slice(0, LONGEST_FILLER))?.[0];
    const undecided = sentence === undefined && rest.length < LONGEST_FILLER && !rest.includes('\n');
    if (undecided && !ended && mayBegin(rest, OPENING_WORDS)) return undefined;
    if (undecided && ended && OPENING_FILLER.test(rest)) return 0;
    if (
      sentence === undefined ||
      !OPENING_FILLER.test(sentence) ||
      (assentIsAnswer && BARE_ASSENT.test(sentence))
    ) {
      // A line's indentation can make it code.
      const gap = text.slice(at, text.length - rest.length);
      return at === 0 ? 0 : at + (gap.includes('\n') ? gap.lastIndexOf('\n') + 1 : gap.length);
    }
    at = text.length - rest.length + sentence.length;
  }
}

/** Where the last sentences start, space before them included, as far back as each `closes`. Never the first. */
function closingStart(text: string, start: number, closes: (sentence: string) => boolean): number {
  let end = text.trimEnd().length;
  const from = Math.max(start, end - LONGEST_FILLER * (MOST_CLOSING_SENTENCES + 1));
  const breaks = [...text.slice(from, end).matchAll(SENTENCE_BREAK)].slice(-MOST_CLOSING_SENTENCES);
  for (const { 0: space, index } of breaks.reverse()) {
    if (!closes(text.slice(from + index + space.length, end))) break;
    end = from + index;
  }
  return end;
}

function couldClose(sentence: string): boolean {
  return sentence.length <= LONGEST_FILLER && mayBegin(sentence, CLOSING_WORDS);
}

function mayBegin(text: string, openings: readonly string[]): boolean {
  const lower = text.slice(0, 20).toLowerCase();
  return openings.some((opening) => lower.startsWith(opening) || opening.startsWith(lower));
}

/** Whether the text from `at` on is outside fences, indented code, quotes and inline code. */
function isPlainProse(text: string, at: number): boolean {
  let fence: string | undefined;
  for (const [, mark = '', info] of text.matchAll(/^[ \t]*(?:[-*+] |\d+[.)] )?(`{3,}|~{3,})(.*)$/gm)) {
    if (fence === undefined) fence = mark;
    else if (mark.startsWith(fence) && info?.trim() === '') fence = undefined;
  }
  const first = text.length - text.slice(at).trimStart().length;
  const lines = text.slice(text.lastIndexOf('\n', first) + 1);
  return fence === undefined && !/^( {4}|\t|\s*>)/m.test(lines) && lines.split('`').length % 2 === 1;
}
