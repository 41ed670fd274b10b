// The filler that concise mode drops from answers. Each pattern matches a whole sentence made only of stock
// phrases, so a sentence with any substance is kept.

const any = (...choices: string[]): string => `(?:${choices.join('|')})`;
const wholeSentence = (...patterns: string[]): RegExp =>
  new RegExp(`^${any(...patterns).replaceAll("'", "['’]")}$`, 'i');

const ASSENT = '(?:sure(?: thing)?|certainly|of course|absolutely|ok(?:ay)?|alright|no problem)';
const PRAISE = `(?:(?:that's|that is|what) an? )?${any('great', 'good', 'excellent')} question`;
const OFFER_TO_HELP = `${any('I can', "I'll", 'I will', "I'd be (?:happy|glad) to", "I'm (?:happy|glad) to", 'happy to', 'let me')} ${any('help', 'assist', 'explain')}(?: you)?(?: with)?(?: that| this)?`;
const ADJECTIVE = '(?:updated|revised|corrected|fixed|complete|full|requested|quick|brief|short)';
const NOUN =
  '(?:code|answer|solution|explanation|summary|example|fix|function|version|result|overview|breakdown|implementation)';
const HERE_IS = `here${any("'s", ' is')} ${any(`${any('the', 'an?', 'your', 'my')} (?:${ADJECTIVE} )?${NOUN}`, 'how(?: you can do it| to do it)?', 'what I found')}(?: you asked for| you requested| for you)?|here you go`;

/** On its own it can also be the answer: "Is it safe?" "Absolutely." */
export const BARE_ASSENT = wholeSentence(`${ASSENT}[.!]`);
export const OPENING_FILLER = wholeSentence(
  `(?:${ASSENT}, )?${any(PRAISE, OFFER_TO_HELP, HERE_IS)}[.!:]`,
  `${ASSENT}[.!]`,
);
/** How opening filler can start. Streamed text that starts otherwise is shown at once. */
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
const INVITATION = `(?:please |just )?${any('let me know', `${any('feel free', "don't hesitate")} to ${any('ask', 'reach out', 'let me know')}`)}`;

export const CLOSING_OFFER = wholeSentence(
  `${INVITATION}(?: ${IF_NEEDED})?[.!]?`,
  `${IF_NEEDED},? ${INVITATION}[.!]?`,
  '(?:I )?hope (?:this|that|it) helps[.!]?',
  'happy coding[.!]?',
  'is there anything else(?: I can (?:help(?: you)? with|do(?: for you)?))?\\?',
);
/** How a closing offer can start. A streamed sentence that starts otherwise is shown at once. */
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
