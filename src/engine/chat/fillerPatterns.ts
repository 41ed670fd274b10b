// Each pattern matches a whole sentence made of stock words only. One word of substance, and it stays.

const any = (...choices: string[]): string => `(?:${choices.join('|')})`;
const whole = (...patterns: string[]): RegExp =>
  new RegExp(`^${any(...patterns).replaceAll("'", "['’]")}$`, 'i');

const ASSENT = any(
  'sure(?: thing)?',
  'certainly',
  'of course',
  'absolutely',
  'ok(?:ay)?',
  'alright',
  'no problem',
);
const PRAISE = `(?:(?:that's|that is|what) an? )?${any('great', 'good', 'excellent')} question`;
const WILLING = `${any('I can', "I'll", 'I will', "I'd be (?:happy|glad) to", "I'm (?:happy|glad) to", 'happy to', 'let me')} ${any('help', 'assist', 'explain')}(?: you)?(?: with)?(?: that| this)?`;
const QUALITY = any(
  'updated',
  'revised',
  'corrected',
  'fixed',
  'complete',
  'full',
  'requested',
  'quick',
  'brief',
  'short',
);
const THING = any(
  'code',
  'answer',
  'solution',
  'explanation',
  'summary',
  'example',
  'fix',
  'function',
  'version',
  'result',
  'overview',
  'breakdown',
  'implementation',
);
const HERE = `here${any("'s", ' is')} ${any(`${any('the', 'an?', 'your', 'my')} (?:${QUALITY} )?${THING}`, 'how(?: you can do it| to do it)?', 'what I found')}(?: you asked for| you requested| for you)?|here you go`;

/** On its own it can also be the answer: "Is it safe?" "Absolutely." */
export const BARE_ASSENT = whole(`${ASSENT}[.!]`);
export const OPENING_FILLER = whole(`(?:${ASSENT}, )?${any(PRAISE, WILLING, HERE)}[.!:]`, `${ASSENT}[.!]`);
export const OPENING_WORDS = [
  'sure',
  'certainly',
  'of course',
  'absolutely',
  'ok',
  'alright',
  'no problem',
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
const ASK = `(?:please |just )?${any('let me know', `${any('feel free', "don't hesitate")} to ${any('ask', 'reach out', 'let me know')}`)}`;

export const CLOSING_OFFER = whole(
  `${ASK}(?: ${IF_NEEDED})?[.!]?`,
  `${IF_NEEDED},? ${ASK}[.!]?`,
  '(?:I )?hope (?:this|that|it) helps[.!]?',
  'happy coding[.!]?',
  'is there anything else(?: I can (?:help(?: you)? with|do(?: for you)?))?\\?',
);
export const CLOSING_WORDS = [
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
