// The English words by which an answer asks for something, declines it, or only speaks of it. In the patterns,
// \x60 is a backtick.

/** Stands for a file's path in a sentence, so that no word or number in the path is taken for the sentence's. */
export const FILE = '\ue000';

/** What the words before a file or a range say about it. An exception is also taken out of what is asked for. */
export type Stance = 'asked' | 'declined' | 'excepted' | 'remark' | 'neutral';

const NOT = String.raw`(?:\b(?:not|never|no longer)|n['’]t)`;
const MARKS = String.raw`[\x60*_"'\[\] ]{0,5}`;
/** Tells "skip a.ts" from "the skip rules". */
const BEFORE_A_PLACE = String.raw`(?=\**:| (?:the )?${MARKS}(?:${FILE}|lines? |first |L?\d))`;
const ASK = String.raw`(?:send|show|share|paste|provide|give|include|attach|copy|post|need(?:ed|s)?|want|request(?:ed|ing)?|require[ds]?|see|look at|check|inspect|review|read|open|get|fetch|missing|please|also|plus)`;

/**
 * Each cue holds until the next. Not every "not" declines: "I can't see a.ts" and "a.ts was not included" both ask.
 */
const CUES: Readonly<Record<Stance, string>> = {
  declined: [
    String.raw`(?:${NOT}|\bno) (?:really |actually )?(?:need|want|require)(?: you)?(?: to (?:re-?)?\w+(?: at)?)?\b`,
    String.raw`\b(?:do not|don['’]t|needn['’]t|never) (?:have to )?(?:re-?)?(?:send|include|paste|share|bother)\b`,
    String.raw`${NOT} (?:needed|required|necessary|relevant)(?=\**:)|\b(?:ruled out|instead of|rather than|neither)\b`,
    String.raw`\bignor(?:e|ing)\b${BEFORE_A_PLACE}`,
    String.raw`(?:\b(?:is|are|['’]s) not|\b(?:is|are)n['’]t|\bnothing(?: wrong)?|\bno (?:problem|issue|bug)s?) (?:in|with|caused by) (?!(?:the|your|my|this) (?:pack|context|excerpt|message))`,
    String.raw`\b(?:do not|don['’]t) think\b|\bnot (?=(?:in |all of )?${MARKS}(?:${FILE}|lines? ))`,
    String.raw`\b(?:I|we)(?:['’]ve| have)? (?:already (?:have|had|got|seen?|saw|read)|(?:now )?(?:have|got)(?= ${MARKS}(?:${FILE}|lines? |all of ))|seen|reviewed|looked at)\b`,
    String.raw`\byou(?:['’]ve| have)? (?:already )?(?:sent|shared|provided)(?= ${MARKS}(?:${FILE}|lines? ))|\balready have\b`,
  ].join('|'),
  excepted: String.raw`\b(?:except|excluding|but not|apart from|other than|minus)\b|\bskip(?:ping)?\b${BEFORE_A_PLACE}`,
  remark: String.raw`\b(?:which|because|since|where|whether|so that|so I can|to (?:see|check|understand) (?:how|why|what|if)|(?:called|used|imported) (?:by|from|in))\b`,
  asked: String.raw`\b${ASK}\b`,
  neutral: String.raw`;|\b(?:but|just|only|however|instead)\b|(?<=, )so\b|\bI (?:can )?see\b`,
};
const STANCES = Object.keys(CUES) as Stance[];
const CUE = new RegExp(STANCES.map((stance) => `(?<${stance}>${CUES[stance]})`).join('|'), 'gi');

export interface Cue {
  readonly start: number;
  readonly stance: Stance;
}

export function cuesIn(sentence: string): Cue[] {
  return Array.from(sentence.matchAll(CUE), ({ index, groups = {} }) => ({
    start: index,
    stance: STANCES.find((stance) => groups[stance] !== undefined) ?? 'neutral',
  }));
}

/** Further files and lines of a list, which share the verdict that follows it. */
const REST_OF_LIST = String.raw`^(?:[\x60*"',:\d\s–${FILE}-]|\b(?:and|or|lines?|of|in|itself)\b)*`;
const FINE = String.raw`(?:fine|ok(?:ay)?|correct|good|irrelevant|unrelated|unnecessary)`;
const NEEDED = String.raw`(?:needed|required|necessary|relevant|involved|related|the (?:problem|issue|cause|culprit))`;

export const DECLINED_AFTER = new RegExp(
  String.raw`${REST_OF_LIST}[(|— ]{0,3}(?:(?:is|are|looks?|seems?) (?:all |both )?${FINE}\b|(?:(?:is|are) not|(?:is|are)n['’]t|not) ${NEEDED}|can be (?:skipped|ignored)|(?:I )?(?:already have|don['’]t need)(?: (?:it|this|that|them))?(?: ?[.,)|]|$))`,
  'i',
);
export const ASKED_AFTER =
  /\b(?:would (?:also )?(?:help|be (?:useful|helpful|good|great))|too|as well|(?:is|are) (?:also )?(?:needed|required|missing)|(?:was|were|is|are)(?: not|n['’]t) (?:included|shown|sent|in the)|(?:was|were) (?:cut|omitted|truncated|left out))\b/i;

const WHOLE = String.raw`(?:whole|entire|full|complete)`;
export const WHOLE_BEFORE = new RegExp(
  String.raw`\b(?:all (?:of|lines of)|everything in|entirety of|${WHOLE}(?: (?:file|contents?|text|source|code|version))?(?: (?:of|for))?):?(?: the)?(?: file)?${MARKS}$`,
  'i',
);
export const WHOLE_AFTER = new RegExp(
  String.raw`^[\x60*"' ,:|(–—-]{1,8}(?:in full|in its entirety|entirely|(?:the )?${WHOLE} (?:file|thing|contents?)|all (?:of it|lines)|(?:all|${WHOLE})(?= ?[|).,;]|$))`,
  'i',
);
/** For a sentence that names no file. */
export const WHOLE_OF_IT = new RegExp(String.raw`\b(?:${WHOLE} (?:file|thing)|all of it|in full)\b`, 'i');
export const PRONOUN = /\b(?:it|them|both|(?:that|this|these|those|the) files?)\b/i;

/** What stands between lines and the file that follows them, in "lines 10-40 (the loop) of the file a.ts". */
export const OF_FILE = new RegExp(
  String.raw`^(?: omitted)?[\x60*)\]]{0,3}(?: \([^()]{0,80}\))?(?:,? (?:of|in|from|inside|within) (?:the [^,;]{0,40} (?:of|in) )?(?:the |your |both )?(?:file )?${MARKS}\(?|(?<=\])\()$`,
  'i',
);
export const APPROXIMATELY = /\b(?:around|near|about|surrounding)(?: the)? ?$/i;
/** A word after which a bare range is taken for lines. */
export const LEADS_TO_LINES = new RegExp(
  String.raw`\b(?:${ASK}|me|just|only|around|roughly|about|approximately|especially|specifically|namely|ranges?|at|from|between|except|not|then)[ :~]{1,3}${MARKS}$`,
  'i',
);

/** A sentence that a model writes to ask for code, and that neither a program nor a bug report has. */
export const PLAIN_REQUEST =
  /(?:\b(?:please|(?:can|could|would) you(?: please)?) (?:send|show|share|paste|provide)|(?:^|[.!?] )(?:send|show me)|\b(?:can|could|may) I (?:see|get|have)|\bI(?:['’]d|['’]ll| would| will| still| also)? (?:need|like to see))\b(?:[^\n.]{0,100}(?:\.[a-z]|\blines? \d)|[^\n.]{0,100}:\s{1,9}(?:[-*`|]|1\.))/im;
