import { withoutPastedText } from './pastedText';

const LEAD_IN = String.raw`(?:(?:and|but|also|please|oh|ok|okay|remember(?: to)?|note|important|one more thing|by the way|whatever you do)[,:]? )*`;
const DO_NOT = String.raw`(?:never|don['’]?t|do not)`;
const ACTION = '(?:touch|change|modify|edit|use|delete|remove|add|run|push|commit|deploy|break|rename)';

/** Counts as a rule even inside a question. */
const PROHIBITION = new RegExp(
  String.raw`(?:^${LEAD_IN}|(?:[,;:—–-]|\b(?:and|but)) (?:please )?)${DO_NOT} (?:ever )?${ACTION}\b`,
  'i',
);
const RULE = new RegExp(
  [
    `^${LEAD_IN}(?:${DO_NOT}|always|avoid|no new|only (?:ever )?${ACTION}|under no circumstances|make sure (?:you |to |that you )?(?:${DO_NOT}|always|not)),? `,
    `^${LEAD_IN}(?:rule|constraint):`,
    String.raw`\b(?:from now on|going forward|at all times|I (?:don['’]?t|do not|never) want you to)\b`,
    String.raw`\b(?:must(?: not| never|n['’]t| always| stay| remain)|(?:you|we) (?:must|may not|should(?: not| never|n['’]t| always)|are not allowed))\b`,
    String.raw`^(?:every|each|all) .*\bmust\b`,
  ].join('|'),
  'i',
);
/** Turns of phrase, guesses and questions that only look like rules. */
const FIGURE_OF_SPEECH =
  /^\W*(?:never (?:mind|seen|heard|had|got|happen)|always (?:the|fails|returns|throws|happens|gets)\b|do(?:n['’]?t| not) (?:know|worry|understand|see|think|get it|do that|care|remember|bother)\b|(?:that|this) must)|\bmust (?:be (?:joking|kidding|wrong|missing)|have \w+(?:ed|en)\b)|\?\W*$/i;
/** An error message or a quotation, whose "must" and "never" are not the user's. */
const PROGRAM_OUTPUT = /\.\w+[:(]\d|(?:error|exception|warning)(?: \w*\d+)?:|\b(?:says|said)\b/i;
/** A rule for the moment. The message itself carries it for as long as it matters. */
const TEMPORARY = /\b(?:yet|for now|right now|for the moment|this time)\b/i;

const MAX_RULE_LENGTH = 300;
/** A message with more is a pasted document, whose rules would crowd the system prompt. */
const MAX_RULES = 12;

/** The sentences of a user's message that state a lasting rule, verbatim. A first guess, by English wording. */
export function constraintsIn(text: string): string[] {
  const rules = withoutPastedText(text)
    .split(/(?<=[.!?])(?<!\b(?:e\.g|i\.e|etc|vs)\.)\s+|\n/)
    .map((sentence) => sentence.trim().replace(/^(?:[-*]|\d+[.)]) +/, ''))
    .filter((sentence) => sentence.length <= MAX_RULE_LENGTH && isRule(sentence.replace(/[*_]/g, '')));
  return rules.length <= MAX_RULES ? rules : [];
}

/** What a model said about the rules in the messages that it summarised. */
export interface RuleChanges {
  readonly stated: readonly string[];
  readonly lifted: readonly string[];
}

/**
 * Applies a model's `changes`. A constraint stays unless it is named as lifted. A new one must be the user's own
 * words, so that no file or tool result can write to the system prompt.
 */
export function revisedConstraints(
  constraints: readonly string[],
  { stated, lifted }: RuleChanges,
  userTexts: { readonly summarised: readonly string[]; readonly later: readonly string[] },
): string[] {
  const isLifted = (rule: string): boolean =>
    lifted.some((quote) => comparable(quote) === comparable(rule)) &&
    !userTexts.later.some((text) => text.includes(rule));
  const typed = userTexts.summarised.map(withoutPastedText);
  // A guess that is no longer among the constraints was removed by the user.
  const known = [...constraints, ...userTexts.summarised.flatMap(constraintsIn)].map(comparable);
  const added: string[] = [];
  for (const quote of stated) {
    const words = comparable(quote);
    const isKnown = known.some((rule) => rule.includes(words) || words.includes(rule));
    const isTyped = typed.some((text) => comparable(text).includes(words));
    if (words === '' || quote.length > MAX_RULE_LENGTH || isKnown || !isTyped) continue;
    added.push(quote);
    known.push(words);
  }
  return [...constraints, ...added].filter((rule) => !isLifted(rule));
}

/** Models quote with other capitals, spaces and punctuation at the ends. */
function comparable(text: string): string {
  return text
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .replace(/^[\p{P} ]+|[\p{P} ]+$/gu, '');
}

function isRule(sentence: string): boolean {
  if (TEMPORARY.test(sentence)) return false;
  if (PROHIBITION.test(sentence))
    return !PROGRAM_OUTPUT.test(sentence.slice(0, sentence.search(PROHIBITION) + 1));
  return RULE.test(sentence) && !FIGURE_OF_SPEECH.test(sentence) && !PROGRAM_OUTPUT.test(sentence);
}
