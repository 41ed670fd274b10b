import type { FileRole } from '../languages/roles';
import { type Frame, framesIn, type Mention, mentionsIn, qualifiedNamesIn } from './mentions';
import { type Field, type TaskLine, taskLines } from './taskLines';
import { isTalk, spellingsOf } from './wordLists';
import { isEnglish, nameKey, NOT_ASCII, stemOf, STOP_WORDS, wordsOf } from './words';

export interface Term {
  /** A `name` is a whole identifier, and a `pair` two words side by side. */
  readonly kind: 'word' | 'name' | 'pair';
  /** As the task has it. */
  readonly text: string;
  /** For its kind, and less for a word that is mostly talk. */
  readonly weight: number;
  /** Where in the task it stands, once for each time. */
  readonly fields: Field[];
}

/** What to look for. The maps give indexes into `terms`. */
export interface Query {
  readonly terms: readonly Term[];
  /** By stem, also of abbreviations and of two words written as one. */
  readonly words: ReadonlyMap<string, number>;
  /** By `nameKey`. A plain word is here too, since "queryset" may mean `QuerySet`. */
  readonly names: ReadonlyMap<string, number>;
  /** By `pairKey`. */
  readonly pairs: ReadonlyMap<number, number>;
  readonly mentions: readonly Mention[];
  readonly frames: readonly Frame[];
  readonly qualifiedNames: ReadonlySet<string>;
  /** Lines of code that the task quotes, by `lineKey`. */
  readonly quotedLines: ReadonlySet<string>;
  /** The stems of "fix(scope):" or "scope:". */
  readonly scope: readonly string[];
  /** The first line. */
  readonly subject: string;
  /** A question is answered by other lines than those that a fix changes. Any other task counts as a report. */
  readonly kind: 'report' | 'question';
  /** A few lines at most, as a user types them. A pasted report's title asks for nothing. */
  readonly isShort: boolean;
  readonly isAscii: boolean;
  readonly isEnglish: boolean;
}

const TALK_WEIGHT = 0.3;
const KIND_WEIGHTS = { word: 1, name: 1, pair: 0.5 };
const MAX_TERMS = 900;
const MIN_QUOTED_LENGTH = 14;
/** A longer task that opens with a question is a report with such a title. */
const MAX_QUESTION_LINES = 4;

const SCOPE = /^(?:\w+\(([^)]{1,60})\)!?|([\w./-]{1,60})):\s/;
const IDENTIFIER = /(?<!\w)[A-Za-z_]\w{0,80}(?:-[A-Za-z]{1,30}\b){0,4}/g;
const QUESTION = /^(?:how|what|where|which|why|explain|describe)\b|[?？]$/i;
/** "cleaned up" may be `cleanup`. */
const PHRASAL_VERB = /\b([a-z]{3,20}) (up|down|out|back)\b/g;
/** What a prompt, a trace or a diff puts before a line of code. */
const LINE_PREFIX = /^\s*(?:>>>|\.\.\.|[-+>E]|-*>? *\d+ *\|?)(?=\s)/;

export function parseQuery(task: string): Query {
  const lines = taskLines(task);
  const subject = lines[0]?.text.trim() ?? '';
  const [, inBrackets, bare] = SCOPE.exec(subject) ?? [];
  const quoted = lines.map(({ text }) => lineKey(text.replace(LINE_PREFIX, '')));
  return {
    ...termsIn(lines),
    mentions: mentionsIn(lines),
    frames: framesIn(lines),
    qualifiedNames: qualifiedNamesIn(lines),
    quotedLines: new Set(
      quoted.filter((key) => key.length >= MIN_QUOTED_LENGTH && !/^(?:import|from|use|#include)/.test(key)),
    ),
    scope: wordsOf(inBrackets ?? bare ?? '')
      .filter(isSignificant)
      .map(stemOf),
    subject,
    kind: QUESTION.test(subject) && lines.length <= MAX_QUESTION_LINES ? 'question' : 'report',
    isShort: lines.length <= MAX_QUESTION_LINES,
    isAscii: !lines.some(({ text }) => NOT_ASCII.test(text.replace(/[^\p{L}\p{M}]/gu, ''))),
    isEnglish: isEnglish(
      lines
        .filter(isWritten)
        .map(({ text }) => text)
        .join('\n'),
    ),
  };
}

function termsIn(lines: readonly TaskLine[]): Pick<Query, 'terms' | 'words' | 'names' | 'pairs'> {
  const terms: Term[] = [];
  const [words, names, pairs] = [
    new Map<string, number>(),
    new Map<string, number>(),
    new Map<number, number>(),
  ];
  const aliases: [map: Map<string, number>, key: string, term: number][] = [];

  // What the user wrote comes first, so that a long log cannot use up the terms.

  for (const line of [...lines.filter(isWritten), ...lines.filter((other) => !isWritten(other))]) {
    const add = <K>(map: Map<K, number>, key: K, kind: Term['kind'], text: string): number | undefined => {
      if (!map.has(key) && terms.length < MAX_TERMS) {
        map.set(key, terms.length);
        const isWeak =
          kind !== 'name' && text.split(' ').some((word) => isTalk(stemOf(word)) || STOP_WORDS.has(word));
        terms.push({ kind, text, weight: KIND_WEIGHTS[kind] * (isWeak ? TALK_WEIGHT : 1), fields: [] });
      }
      const id = map.get(key);
      terms[id ?? -1]?.fields.push(line.field);
      return id;
    };
    const lineNames = namesIn(line.text);
    for (const name of lineNames) add(names, nameKey(name), 'name', name);
    // In `beforeMount`, "before" is no stop word.
    const inNames = new Set(lineNames.flatMap(wordsOf).filter((word) => word.length > 1));
    let previous: { id: number; word: string } | undefined;
    for (const word of wordsOf(line.text).filter((one) => isSignificant(one) || inNames.has(one))) {
      const id = add(words, stemOf(word), 'word', word);
      if (id === undefined) continue;
      const isPlain = isWritten(line) && !inNames.has(word);
      if (word.length > 2 && !inNames.has(word))
        aliases.push([names, word, id], [names, word.replace(/s$/, ''), id]);
      if (isPlain) for (const spelling of spellingsOf(word)) aliases.push([words, stemOf(spelling), id]);
      if (previous && id !== previous.id) {
        const pair = add(pairs, pairKey(previous.id, id), 'pair', `${previous.word} ${word}`);
        if (pair !== undefined && isWritten(line))
          for (const joined of compounds(previous.word, word)) aliases.push([words, stemOf(joined), pair]);
      }
      previous = { id, word };
    }
    for (const [, verb = '', particle = ''] of line.text.toLowerCase().matchAll(PHRASAL_VERB)) {
      const id = words.get(stemOf(verb));
      if (id !== undefined) aliases.push([words, stemOf(stemOf(verb) + particle), id]);
    }
  }
  for (const [map, key, term] of aliases) if (!map.has(key)) map.set(key, term);
  return { terms, words, names, pairs };
}

function isWritten({ field }: TaskLine): boolean {
  return field === 'title' || field === 'prose';
}

/** "temporary directory" may be `tmpdir`. */
function compounds(first: string, second: string): string[] {
  return spellingsOf(first).flatMap((one) => spellingsOf(second).map((other) => one + other));
}

/** The same in either order, since "user parsing" is `parseUser`. */
export function pairKey(one: number, other: number): number {
  return Math.min(one, other) * MAX_TERMS + Math.max(one, other);
}

export function termsOfPair(key: number): [number, number] {
  return [Math.floor(key / MAX_TERMS), key % MAX_TERMS];
}

export function lineKey(line: string): string {
  return line.slice(0, 200).replace(/\s+/g, '');
}

function isSignificant(word: string): boolean {
  return !STOP_WORDS.has(word) && (word.length > 1 || /\p{sc=Han}/u.test(word));
}

/** Identifiers that are written as code: in parts, quoted, called, after a dot, or capitalised in mid-sentence. */
function namesIn(line: string): string[] {
  return [...line.matchAll(IDENTIFIER)].flatMap(({ 0: name, index }) => {
    const before = line.slice(Math.max(0, index - 2), index);
    const after = line.slice(index + name.length, index + name.length + 2);
    const isCode =
      /[_-]|[a-z][A-Z]|[A-Z]{2}[a-z]{2}/.test(name) ||
      /`$|\w[.#]|::|--/.test(before) ||
      /^(?:`|\(\)|\.\w|::)/.test(after) ||
      (/^[A-Z][a-z]/.test(name) && /[a-z] /.test(before) && isSignificant(name.toLowerCase()));
    return isCode && nameKey(name).length > 2 ? name : [];
  });
}

const PROSE_WORDS =
  /\b(?:readme|docs?|documentation|changelog|guide|tutorial)\b|文档|ドキュメント|문서|документац/i;
const ROLE_WORDS: Record<Exclude<FileRole, 'source'>, RegExp> = {
  test: /\b(?:tests?|specs?|test_\w+)\b|测试|テスト|테스트|тест/i,
  prose: PROSE_WORDS,
  guide: PROSE_WORDS,
  other: /\b(?:ci|workflows?|dockerfile|makefile|examples?|benchmarks?)\b/i,
};

/** Whether the first line of a task asks for files of a role. Source needs no asking. */
export function asksFor(role: FileRole, { subject, mentions }: Query): boolean {
  // A page that is asked for by name stands for itself alone.
  const rest = mentions.reduce(
    (text, { path, pattern }) => (pattern ? text.replace(path, '') : text),
    subject,
  );
  return role !== 'source' && ROLE_WORDS[role].test(rest);
}

/** The kinds of file beside source that a short task asks for. */
export function askedRoles(query: Query): FileRole[][] {
  const kinds: FileRole[][] = [['test'], ['prose', 'guide'], ['other']];
  return query.isShort ? kinds.filter((roles) => roles.some((role) => asksFor(role, query))) : [];
}
