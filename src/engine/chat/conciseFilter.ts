/** Takes a streamed answer piece by piece, and returns the text that can be shown so far. */
export interface StreamFilter {
  push(text: string): string;
  /** Returns the text that was held back but turned out not to be filler. */
  end(): string;
}

/** No filler sentence is longer, so this also limits how much text is held back. */
const MAX_FILLER_LENGTH = 120;
const MAX_CLOSING_SENTENCES = 3;
const FIRST_SENTENCE = /^[^\n]*?[.!:](?=\s)/;
const SENTENCE_BREAK = /(?<=[.!?]) +|\s*\n\s*/g;
/** "Is it safe", "…, right?", and "can you" unless it asks for something to be done. */
const YES_NO_QUESTION =
  /(^|[.!?,\n]\s*)(is|are|was|were|does|did|has|should|(do|have) (you|we|i|they)|(can|could|will|would)(?! you (please|help|explain|show|write|fix|add|give|tell|make)))\b|, *[\w' ]{2,12}\?/i;
/** A request for work or for an explanation. After anything else, "Sure." may be the answer. */
const OPEN_REQUEST =
  /^\W*(please |(can|could|will|would) you (please )?)?(why|how|what|where|which|when|who|help|explain|describe|show|write|fix|add|give|make|create|implement|refactor|update|remove|rename|list)\b(?![^]*\b(if|whether)\b)/i;
/** In a translation or a draft, polite phrases are part of what was asked for. */
const ASKS_FOR_WORDING = /\b(translate|rephrase|reword|proofread|draft|e-?mail|letter|verbatim)\b/i;

/** Drops an answer's opening filler and closing offers of help, however it is split into pieces. */
export function conciseFilter(question: string): StreamFilter {
  if (ASKS_FOR_WORDING.test(question.slice(0, 200))) return { push: (piece) => piece, end: () => '' };
  const asked = question.trim().slice(-1_000);
  const sentences = asked.split(SENTENCE_BREAK);
  const assentIsAnswer =
    YES_NO_QUESTION.test(asked) ||
    !sentences.some((sentence) => OPEN_REQUEST.test(sentence)) ||
    sentences.some((sentence) => /[?？]$/.test(sentence) && !OPEN_REQUEST.test(sentence));
  let text = '';
  /** The offset after the opening filler; undefined until enough text has arrived to tell. */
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
      return start === undefined ? '' : showUpTo(closingStart(text, start, mayBeClosingOffer));
    },
    end() {
      findStart(true);
      const closing = closingStart(text, start ?? 0, (sentence) => CLOSING_OFFER.test(sentence));
      const isOffer = text.slice(closing).trim() !== '' && isPlainProse(text, closing);
      return showUpTo(isOffer ? closing : text.length);
    },
  };
}

/** The offset after the opening filler; undefined if more text is needed. An answer that is all filler is kept. */
function answerStart(text: string, ended: boolean, assentIsAnswer: boolean): number | undefined {
  for (let at = 0; ;) {
    const rest = text.slice(at).trimStart();
    if (rest === '') return ended ? 0 : undefined;
    const sentence = FIRST_SENTENCE.exec(rest.slice(0, MAX_FILLER_LENGTH))?.[0];
    const undecided = sentence === undefined && rest.length < MAX_FILLER_LENGTH && !rest.includes('\n');
    if (undecided && !ended && mayStartWith(rest, OPENING_WORDS)) return undefined;
    if (undecided && ended && OPENING_FILLER.test(rest)) return 0;
    if (
      sentence === undefined ||
      !OPENING_FILLER.test(sentence) ||
      (assentIsAnswer && BARE_ASSENT.test(sentence))
    ) {
      // The first line keeps its indentation, which can make it a code block.
      const gap = text.slice(at, text.length - rest.length);
      return at === 0 ? 0 : at + (gap.includes('\n') ? gap.lastIndexOf('\n') + 1 : gap.length);
    }
    at = text.length - rest.length + sentence.length;
  }
}

/**
 * The offset of the trailing sentences that pass `isClosing`, with the space before them. The answer's first
 * sentence is never among them.
 */
function closingStart(text: string, start: number, isClosing: (sentence: string) => boolean): number {
  let end = text.trimEnd().length;
  const from = Math.max(start, end - MAX_FILLER_LENGTH * (MAX_CLOSING_SENTENCES + 1));
  const breaks = [...text.slice(from, end).matchAll(SENTENCE_BREAK)].slice(-MAX_CLOSING_SENTENCES);
  for (const { 0: space, index } of breaks.reverse()) {
    if (!isClosing(text.slice(from + index + space.length, end))) break;
    end = from + index;
  }
  return end;
}

function mayBeClosingOffer(sentence: string): boolean {
  return sentence.length <= MAX_FILLER_LENGTH && mayStartWith(sentence, CLOSING_WORDS);
}

function mayStartWith(text: string, openings: readonly string[]): boolean {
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

// The filler that concise mode drops from answers. Each pattern matches a whole sentence made only of stock
// phrases, so a sentence with any substance is kept.

const any = (...choices: string[]): string => `(?:${choices.join('|')})`;
const wholeSentence = (...patterns: string[]): RegExp =>
  new RegExp(`^${any(...patterns).replaceAll("'", "['’]")}$`, 'i');

/** Not "OK", "Alright" or "No problem", which can be a verdict after any question. */
const ASSENT = '(?:sure(?: thing)?|certainly|of course|absolutely)';
const PRAISE = `(?:(?:that's|that is|what) an? )?${any('great', 'good', 'excellent')} question`;
const OFFER_TO_HELP = `${any('I can', "I'll", 'I will', "I'd be (?:happy|glad) to", "I'm (?:happy|glad) to", 'happy to', 'let me')} ${any('help', 'assist', 'explain')}(?: you)?(?: with)?(?: that| this)?`;
const ADJECTIVE = '(?:updated|revised|corrected|fixed|complete|full|requested|quick|brief|short)';
const NOUN =
  '(?:code|answer|solution|explanation|summary|example|fix|function|version|result|overview|breakdown|implementation)';
const HERE_IS = `here${any("'s", ' is')} ${any(`${any('the', 'an?', 'your', 'my')} (?:${ADJECTIVE} )?${NOUN}`, 'how(?: you can do it| to do it)?', 'what I found')}(?: you asked for| you requested| for you)?|here you go`;

/** On its own it can also be the answer: "Is it safe?" "Absolutely." */
const BARE_ASSENT = wholeSentence(`${ASSENT}[.!]`);
const OPENING_FILLER = wholeSentence(
  `(?:${ASSENT}, )?${any(PRAISE, OFFER_TO_HELP, HERE_IS)}[.!:]`,
  `${ASSENT}[.!]`,
);
/** How opening filler can start. Streamed text that starts otherwise is shown at once. */
const OPENING_WORDS = [
  'sure',
  'certainly',
  'of course',
  'absolutely',
  'that',
  'what a',
  'great q',
  'good q',
  'excellent q',
  'i can',
  "i'",
  'i’',
  'i will',
  'happy to',
  'let me',
  'here',
];

const MORE = `(?:any )?(?:${any('more', 'other', 'further', 'additional', 'follow-up')} )?`;
const NEED = any(
  `have ${MORE}questions`,
  `${any('need', 'want', 'would like')} ${any(`${MORE}${any('help', 'assistance', 'clarification', 'details', 'changes')}`, 'anything else')}`,
);
const IF_NEEDED = `if ${any(`you ${NEED}(?: or ${NEED})?`, "you'd like (?:more details|anything else|any changes)", '(?:this|that) helps', "there's anything else(?: I can (?:help with|do))?")}`;
const INVITATION = `(?:please |just )?${any('let me know', `${any('feel free', "don't hesitate")} to ${any('ask', 'reach out', 'let me know')}`)}`;

const CLOSING_OFFER = wholeSentence(
  `${INVITATION}(?: ${IF_NEEDED})?[.!]?`,
  `${IF_NEEDED},? ${INVITATION}[.!]?`,
  '(?:I )?hope (?:this|that|it) helps[.!]?',
  'happy coding[.!]?',
  'is there anything else(?: I can (?:help(?: you)? with|do(?: for you)?))?\\?',
);
/** How a closing offer can start. A streamed sentence that starts otherwise is shown at once. */
const CLOSING_WORDS = [
  'let me know',
  'please ',
  'just let',
  'feel free',
  "don't hes",
  'don’t hes',
  'if you',
  'if there',
  'i hope',
  'hope ',
  'happy coding',
  'is there anything',
];
