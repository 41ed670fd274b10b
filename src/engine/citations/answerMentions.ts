// Works out, sentence by sentence, which lines of an answer belong to which file, and whether the model wants them.
import type { LineRange } from '../model/ranges';
import {
  APPROXIMATELY,
  ASKED_AFTER,
  cuesIn,
  DECLINED_AFTER,
  FILE,
  LEADS_TO_LINES,
  OF_FILE,
  PRONOUN,
  type Stance,
  WHOLE_AFTER,
  WHOLE_BEFORE,
  WHOLE_OF_IT,
} from './answerWording';
import { lineNumbersIn, type WrittenLines } from './lineNumbers';

/** One place where the answer names a file. */
export interface Mention {
  /** Which `FILE` of the text it is. */
  readonly index: number;
  stance: Stance;
  isWhole: boolean;
  readonly ranges: LineRange[];
  /** Lines that are only pointed at, as in `a.ts:12`. */
  readonly points: number[];
  readonly exceptions: LineRange[];
}

export interface AnswerMentions {
  readonly mentions: readonly Mention[];
  /** Numbers that may be lines, but could not be read or belong to no one file. */
  readonly unreadNumbers: readonly string[];
}

interface Placed {
  readonly start: number;
  readonly end: number;
  readonly stance: Stance;
  /** Where the parenthesis around it opens, or -1. */
  readonly aside: number;
}
type FileToken = Placed & { readonly mention: Mention };
type LinesToken = Placed & WrittenLines & { readonly mention?: undefined };
type Token = FileToken | LinesToken;

/** Either side of a single line that is asked for in words. */
const SURROUNDING_LINES = 20;
/** The most text beside a token that a pattern sees, which keeps the reading linear. */
const REACH = 120;

const BULLET = /^\s*(?:[-*+•]|\d{1,3}[.)]|#{1,6}|(?=\|))\s*/;
const SENTENCE_END = /(?<=[.!?][*`)"]{0,3})(?<!\b(?:e\.g|i\.e|ll|approx|vs|\.)\.) (?=[^\d\s])/;
const ONLY_MARKS = /^[^\p{L}\d]*$/u;
const LIST_JOINT = /^[^\p{L}\d]*(?:(?:and|or|plus|then|also|maybe)\b[^\p{L}\d]*){0,2}$/iu;
/** The end of a remark between two ranges, as in "400-420 for the header, and 500-510". */
const NEXT_IN_LIST = /(?:[,;&+]|\band|\bor) ?[`*]{0,2}$/i;
const ATTACHED = /^[`'"*)\]]{0,4}[:#]$/;
const LINES_ABOVE_NAME =
  /^([*# -]{0,8}lines [\d, –-]{1,40})\*{0,2}:\*{0,2}\n(?=[`* -]{0,8}\ue000[`*]{0,3}$)/gim;
const FIELD_NAME = /^\W*(?:file|path|file_?path|filename)\W*$/i;
const PROSE_FENCE = /^(?:|te?xt|plain(?:text)?|markdown|md|json[c5l]?|ya?ml|xml|csv|toml|sh|bash|shell)$/i;

/** `text` has `FILE` in place of each path. `isSameFile` compares two of them by their indices. */
export function answerMentions(text: string, isSameFile: (a: number, b: number) => boolean): AnswerMentions {
  return new AnswerReader(isSameFile).read(text);
}

class AnswerReader {
  private readonly mentions: Mention[] = [];
  private readonly unreadNumbers: string[] = [];
  /** The files that lines with no name beside them may belong to. */
  private subjects: readonly Mention[] = [];
  /** Lines that came before any file. */
  private readonly early: { readonly token: LinesToken; readonly sentence: string }[] = [];

  constructor(private readonly isSameFile: (a: number, b: number) => boolean) {}

  read(text: string): AnswerMentions {
    let fence: string | undefined;
    let listStance: Stance = 'asked';
    for (const line of text.replace(LINES_ABOVE_NAME, '$1 of ').split('\n')) {
      const language = /^\s*(?:```|~~~)([\w+#-]*)\s*$/.exec(line)?.[1];
      if (language !== undefined) fence = fence === undefined ? language : undefined;
      if (language !== undefined || line.trim() === '') continue;
      const bullet = BULLET.exec(line)?.[0];
      const body = line.slice(bullet?.length).trim().replace(/\s+/g, ' ');
      const isEntry = bullet !== undefined || isOnlyPaths(body);
      if (!PROSE_FENCE.test(fence ?? '') && !/^\W*\ue000/.test(body)) {
        for (const character of body) if (character === FILE) this.mention('remark');
        continue;
      }
      for (const [at, sentence] of body.split(SENTENCE_END).entries()) {
        this.readSentence(sentence, isEntry && at === 0 ? listStance : 'neutral', isEntry);
      }
      // "I don't need these:" holds for the list below it.
      const isHeading = !body.includes(FILE) && (/:\**$/.test(body) || bullet?.includes('#'));
      if (isHeading) listStance = isRefusal(cuesIn(body).at(-1)?.stance) ? 'declined' : 'asked';
      else if (!isEntry) listStance = 'asked';
    }
    const only = this.onlyFileOf(this.mentions);
    for (const { token, sentence } of this.early) this.give(only, token, sentence);
    return { mentions: this.mentions, unreadNumbers: [...new Set(this.unreadNumbers)] };
  }

  private readSentence(sentence: string, opening: Stance, isEntry: boolean): void {
    const tokens = this.tokensOf(sentence, opening, isEntry);
    const hasFile = sentence.includes(FILE);
    const owners = new Set<Mention>();
    let previous: FileToken | undefined;
    let outer: FileToken | undefined;
    let run: LinesToken[] = [];
    let group: Mention[] = [];
    const settle = (next?: FileToken): void => {
      const following = next ? shareOfNext(sentence, run, next, previous, owners) : run.length;
      for (const [at, token] of run.entries()) {
        const before = previous?.aside === token.aside ? previous : outer;
        const isLeading = at >= following || (!before && !(isEntry && this.subjects.length > 0));
        const owner = (isLeading ? next : undefined) ?? before;
        if (owner) owners.add(owner.mention);
        if (!owner && this.mentions.length === 0) this.early.push({ token, sentence });
        else this.give(owner?.mention ?? this.onlyFileOf(this.subjects), token, sentence);
      }
      run = [];
    };
    for (const [at, token] of tokens.entries()) {
      if (token.mention) {
        settle(token);
        previous = token;
        if (token.aside < 0 || !outer) outer = token;
        if (token.mention.stance !== 'remark') group.push(token.mention);
      } else if (isLines(sentence, token, tokens[at - 1], tokens[at + 1], run.length > 0)) {
        run.push(token);
      } else if (
        !token.isSingle ||
        (hasFile && token.stance === 'asked' && token.text.length > 1 && token.aside < 0)
      ) {
        if (!isRefusal(token.stance)) this.unreadNumbers.push(token.text);
      }
    }
    settle();

    if (group.length === 0) return this.readWithoutName(sentence, opening);
    if (group.some(({ stance }) => !isRefusal(stance)))
      group = group.filter(({ stance }) => !isRefusal(stance));
    this.subjects = group;
  }

  /** "Please send it", or "the whole file" below a name. */
  private readWithoutName(sentence: string, opening: Stance): void {
    const reference = WHOLE_OF_IT.exec(sentence) ?? PRONOUN.exec(sentence);
    if (!reference) return;
    const stance = cuesIn(sentence.slice(0, reference.index)).at(-1)?.stance ?? opening;
    if (stance !== 'asked') return;
    const only = this.onlyFileOf(this.subjects);
    if (only && WHOLE_OF_IT.test(sentence) && !/\d|\b(?:if|or)\b/i.test(sentence)) only.isWhole = true;
    for (const mention of this.subjects.slice(0, REACH)) {
      if (mention.stance === 'neutral') mention.stance = 'asked';
    }
  }

  private tokensOf(sentence: string, opening: Stance, isEntry: boolean): Token[] {
    const marks = Array.from(sentence.matchAll(/[()\ue000]/g), ({ 0: mark, index }) => ({
      start: index,
      mark,
    }));
    const events = [...cuesIn(sentence), ...marks, ...lineNumbersIn(sentence)].sort(
      (a, b) => a.start - b.start,
    );
    const tokens: Token[] = [];
    const open: { readonly start: number; readonly stance: Stance }[] = [];
    let stance = opening === 'neutral' && ASKED_AFTER.test(sentence) ? 'asked' : opening;
    let hasFile = false;
    let beforeRemark = stance;
    for (const event of events) {
      const { start } = event;
      const aside = open.at(-1)?.start ?? -1;
      if ('stance' in event) {
        if (stance !== 'remark') beforeRemark = stance;
        // "Just" and "but" end a refusal, and leave a request standing.
        const isStillAsked = event.stance === 'neutral' && stance === 'asked' && sentence[start] !== ';';
        if (!isStillAsked) stance = event.stance === 'neutral' ? opening : event.stance;
      } else if ('text' in event) {
        const isDeclined = DECLINED_AFTER.test(textAfter(sentence, event.end));
        tokens.push({ ...event, aside, stance: isDeclined ? 'declined' : stance });
      } else if (event.mark === '(') {
        open.push({ start, stance });
        const isRemark =
          hasFile && !isRefusal(stance) && !/^[\ue000]/.test(sentence.slice(start + 1, start + 2));
        if (isRemark) stance = 'remark';
      } else if (event.mark === ')') {
        stance = open.pop()?.stance ?? stance;
      } else {
        const after = textAfter(sentence, start + 1);
        const gap = textBefore(sentence, start, tokens.at(-1)?.end);
        // The list goes on in "a.ts, which has the loop, and b.ts".
        if (stance === 'remark' && aside < 0 && /, and [`*]{0,2}$/.test(gap)) stance = beforeRemark;
        // An entry's later words explain it: "- a.ts:1-5 – calls b.ts".
        const isExplanation =
          isEntry && stance === 'asked' && (hasFile || tokens.length > 0) && isRemarkGap(gap);
        const mention = this.mention(
          DECLINED_AFTER.test(after) ? 'declined' : isExplanation ? 'remark' : stance,
        );
        const isWhole = WHOLE_BEFORE.test(gap) || WHOLE_AFTER.test(after);
        mention.isWhole = isWhole && !isRefusal(mention.stance) && !/^\W{0,3}:\d/.test(after);
        tokens.push({ start, end: start + 1, aside, stance, mention });
        hasFile = true;
      }
    }
    return tokens;
  }

  private mention(stance: Stance): Mention {
    const index = this.mentions.length;
    const mention: Mention = { index, stance, isWhole: false, ranges: [], points: [], exceptions: [] };
    this.mentions.push(mention);
    return mention;
  }

  private onlyFileOf(mentions: readonly Mention[]): Mention | undefined {
    const [first] = mentions;
    const isOne = first && mentions.slice(1, REACH).every(({ index }) => this.isSameFile(first.index, index));
    return isOne ? first : undefined;
  }

  private give(mention: Mention | undefined, token: LinesToken, sentence: string): void {
    const { range, stance, isSingle, isLabelled } = token;
    if (stance === 'declined') return;
    if (!mention || !range) {
      this.unreadNumbers.push(token.text);
      return;
    }
    if (stance === 'asked' && !isRefusal(mention.stance)) mention.stance = stance;
    const [line] = range;
    const isAround = isSingle && APPROXIMATELY.test(textBefore(sentence, token.start));
    if (stance === 'excepted') mention.exceptions.push(range);
    else if (isAround || (isSingle && isLabelled && stance === 'asked' && isLoneLine(sentence, token))) {
      mention.ranges.push([Math.max(1, line - SURROUNDING_LINES), line + SURROUNDING_LINES]);
    } else if (isSingle) mention.points.push(line);
    else mention.ranges.push(range);
  }
}

/** Whether a number is meant as lines, going by what stands around it. */
function isLines(
  sentence: string,
  token: LinesToken,
  previous: Token | undefined,
  next: Token | undefined,
  followsLines: boolean,
): boolean {
  if (token.isLabelled) return true;
  const gap = textBefore(sentence, token.start, previous?.end);
  if (previous?.mention && ATTACHED.test(gap)) return true;
  const after = textAfter(sentence, token.end);
  if (token.isSingle) {
    // Not the column of "a.ts:10:4", nor the 3 of "10-40, 3 helpers".
    const isItem = followsLines && LIST_JOINT.test(gap) && NEXT_IN_LIST.test(gap);
    return isItem && !/^ (?!and |or |of |in |from )[a-z]/.test(after);
  }
  if (next?.mention && OF_FILE.test(sentence.slice(token.end, Math.min(next.start, token.end + REACH))))
    return true;
  if (!previous && ONLY_MARKS.test(gap)) return !/^ (?!and |or |for |to )[a-z]+ [a-z]/.test(after);
  if (followsLines && NEXT_IN_LIST.test(gap)) return true;
  return (
    (previous !== undefined && LIST_JOINT.test(gap)) ||
    /(?:[|:(–—]| -) ?[`*]{0,2}$/.test(gap) ||
    LEADS_TO_LINES.test(gap)
  );
}

/** The index in `run`, the lines between two files, from which they belong to the second. */
function shareOfNext(
  sentence: string,
  run: readonly LinesToken[],
  next: FileToken,
  previous: FileToken | undefined,
  owners: ReadonlySet<Mention>,
): number {
  const last = run.at(-1);
  if (!last || !OF_FILE.test(textBefore(sentence, next.start, last.end))) return run.length;
  if (!previous) return 0;
  if (ATTACHED.test(textBefore(sentence, run[0]?.start ?? 0, previous.end))) {
    const labelled = run.findIndex(({ isLabelled }, at) => at > 0 && isLabelled);
    return labelled > 0 ? labelled : Math.max(1, run.length - 1);
  }
  // In "lines 1-5 of a.ts, 7-8 and 11-12 of b.ts", a.ts has had its lines.
  if (owners.has(previous.mention)) return 0;
  return Math.max(
    0,
    run.findLastIndex(({ isLabelled }) => isLabelled),
  );
}

/** "Line 12", as opposed to the start of "lines 12, 40 and 52". */
function isLoneLine(sentence: string, { start, end }: LinesToken): boolean {
  return !/^lines/i.test(sentence.slice(start, end));
}

function isRemarkGap(gap: string): boolean {
  return /(?: [-–—|] |: )\p{L}/u.test(gap) && !OF_FILE.test(gap) && !NEXT_IN_LIST.test(gap);
}

function isOnlyPaths(line: string): boolean {
  const start = line.indexOf(FILE);
  if (start < 0) return /^\W*(?:lines?\W+|L)?\d/i.test(line);
  const lead = line.slice(0, start);
  return (ONLY_MARKS.test(lead) || FIELD_NAME.test(lead)) && !/^\W{0,3} [a-z]+ /.test(line.slice(start + 1));
}

function isRefusal(stance: Stance | undefined): boolean {
  return stance === 'declined' || stance === 'excepted';
}

function textBefore(sentence: string, end: number, start = 0): string {
  return sentence.slice(Math.max(start, end - REACH), end);
}

function textAfter(sentence: string, start: number): string {
  return sentence.slice(start, start + REACH);
}
