import { ownWords } from './pastedText';

const LEAD = String.raw`(?:(?:and|but|also|please|oh|ok|okay|remember(?: to)?|note|important|one more thing|by the way|whatever you do)[,:]? )*`;
const DO_NOT = String.raw`(?:never|don['’]?t|do not)`;
const ACTION = '(?:touch|change|modify|edit|use|delete|remove|add|run|push|commit|deploy|break|rename)';

/** A rule even inside a question. */
const PROHIBITION = new RegExp(
  String.raw`(?:^${LEAD}|(?:[,;:—–-]|\b(?:and|but)) (?:please )?)${DO_NOT} (?:ever )?${ACTION}\b`,
  'i',
);
const RULE = new RegExp(
  [
    `^${LEAD}(?:${DO_NOT}|always|avoid|no new|only (?:ever )?${ACTION}|under no circumstances|make sure (?:you |to |that you )?(?:${DO_NOT}|always|not)),? `,
    `^${LEAD}(?:rule|constraint):`,
    String.raw`\b(?:from now on|going forward|at all times|I (?:don['’]?t|do not|never) want you to)\b`,
    String.raw`\b(?:must(?: not| never|n['’]t| always| stay| remain)|(?:you|we) (?:must|may not|should(?: not| never|n['’]t| always)|are not allowed))\b`,
    String.raw`^(?:every|each|all) .*\bmust\b`,
  ].join('|'),
  'i',
);
/** Turns of phrase, guesses and questions that only look like rules. */
const FIGURE_OF_SPEECH =
  /^\W*(?:never (?:mind|seen|heard|had|got|happen)|always (?:the|fails|returns|throws|happens|gets)\b|do(?:n['’]?t| not) (?:know|worry|understand|see|think|get it|do that|care|remember|bother)\b|(?:that|this) must)|\bmust (?:be (?:joking|kidding|wrong|missing)|have \w+(?:ed|en)\b)|\?\W*$/i;
/** Compilers and libraries have rules of their own. */
const PROGRAM_OUTPUT = /\.\w+[:(]\d|(?:error|exception|warning)(?: \w*\d+)?:|\b(?:says|said)\b/i;

const LONGEST_RULE = 300;
/** More than this are a pasted document's, and would crowd the root. */
const MOST_RULES = 12;

/** The sentences of a user's message that lay down a lasting rule, verbatim. English only; any message can be pinned. */
export function constraintsIn(text: string): string[] {
  const rules = ownWords(text)
    .split(/(?<=[.!?])(?<!\b(?:e\.g|i\.e|etc|vs)\.)\s+|\n/)
    .map((sentence) => sentence.trim().replace(/^(?:[-*]|\d+[.)]) +/, ''))
    .filter((sentence) => sentence.length <= LONGEST_RULE && isRule(sentence.replace(/[*_]/g, '')));
  return rules.length <= MOST_RULES ? rules : [];
}

function isRule(sentence: string): boolean {
  if (PROHIBITION.test(sentence))
    return !PROGRAM_OUTPUT.test(sentence.slice(0, sentence.search(PROHIBITION) + 1));
  return RULE.test(sentence) && !FIGURE_OF_SPEECH.test(sentence) && !PROGRAM_OUTPUT.test(sentence);
}
