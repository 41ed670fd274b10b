import { ownWords } from './ownWords';

const LEAD = String.raw`(?:(?:and|but|also|please|oh|ok|okay|remember|note|important|one more thing|by the way|whatever you do)[,:]? )*`;
const RULE = [
  `^${LEAD}(?:never|always|don['’]?t|do not|avoid|only (?:ever )?(?:use|change|edit|touch|modify)|under no circumstances|make sure (?:you |to |that you )?(?:never|always|not|don['’]?t)) `,
  String.raw`\b(?:from now on|going forward|at all times)\b`,
  String.raw`\b(?:must(?: not| never|n['’]t| always| stay| remain)|(?:you|we) (?:must|may not|should(?: not| never|n['’]t| always)|are not allowed))\b`,
  String.raw`(?:[,;:—–-]|\b(?:and|but)) (?:please )?(?:never|don['’]?t|do not) (?:ever )?(?:touch|change|modify|edit|use|delete|remove|add|run|push|commit|deploy|break|rename)\b`,
  `^${LEAD}(?:rule|constraint):`,
];
const IS_RULE = new RegExp(RULE.join('|'), 'i');
/** Turns of phrase and reports that only look like rules. */
const NOT_A_RULE =
  /^\W*(?:never mind|never (?:seen|heard|had|got|happen)|always (?:fails|returns|throws|happens|gets)|do(?:n['’]?t| not) (?:know|worry|understand|see|think|get|care|remember|bother)\b)|\?\W*$|\b(?:says|said|error)\b[^.]*\bmust\b|\bmust have\b/i;

const LONGEST_RULE = 300;

/** The sentences of a user's message that lay down a lasting rule, verbatim. English only; any message can be pinned. */
export function constraintsIn(text: string): string[] {
  return ownWords(text)
    .split(/(?<=[.!?])(?<!\b(?:e\.g|i\.e|etc|vs)\.)\s+|\n/)
    .map((sentence) => sentence.trim().replace(/^(?:[-*]|\d+[.)]) +/, ''))
    .filter(
      (sentence) => sentence.length <= LONGEST_RULE && IS_RULE.test(sentence) && !NOT_A_RULE.test(sentence),
    );
}
