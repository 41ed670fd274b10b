import { citationsIn, hasExtension, isInDependency } from '../citations/citations';
import type { FileRole } from '../languages/roles';
import { nameKey, NOT_ASCII, stemOf, STOP_WORDS, WEAK_WORDS, wordsOf } from './words';

export interface Term {
  /** A `name` is a whole identifier, and a `pair` two words side by side. */
  readonly kind: 'word' | 'name' | 'pair';
  /** As the task has it. */
  readonly text: string;
  readonly weight: number;
}

/** A file that the task names, perhaps with a line as in a stack trace. */
export interface Mention {
  readonly path: string;
  /** 0-based. */
  readonly line?: number;
  /** In lower case and without its extension, as in "the readme". */
  readonly isBare?: true;
}

/** What to look for. The maps give indexes into `terms`. */
export interface Query {
  readonly terms: readonly Term[];
  /** By stem. */
  readonly words: ReadonlyMap<string, number>;
  /** By `nameKey`. */
  readonly names: ReadonlyMap<string, number>;
  /** By `pairKey`. */
  readonly pairs: ReadonlyMap<number, number>;
  readonly mentions: readonly Mention[];
  /** The stems of "fix(scope):" or "scope:". */
  readonly scope: readonly string[];
  /** The first line. */
  readonly subject: string;
  readonly isAscii: boolean;
}

const BODY_WEIGHT = 0.45;
const WEAK_WEIGHT = 0.3;
const KIND_WEIGHTS = { word: 1, name: 1, pair: 0.5 };
/** Of a longer task, such as a pasted log, the start and the end are read. */
const MAX_TASK_LENGTH = 16_000;
const MAX_TERMS = 600;
const MAX_MENTIONS = 50;

const NOISE =
  /^(?:[\w-]{1,30}-by|change-id|pull-request):.*|https?:\/\/(?!localhost|127\.)\S+|#\d+|\b(?=[a-f]{0,39}\d)[\da-f]{7,40}\b/gim;
const SCOPE = /^(?:\w+\(([^)]{1,60})\)!?|([\w./-]{1,60})):\s/;
/** Files that people name without an extension. */
const BARE_FILE = /\b(?:readme|changelog|contributing|dockerfile|makefile)\b(?!\.\w)/gi;
const IDENTIFIER = /(?<!\w)[A-Za-z_]\w{0,80}(?:-[A-Za-z]{1,30}\b){0,4}/g;

export function parseQuery(task: string): Query {
  const text = shortened(task).replace(NOISE, ' ').trim();
  const [subject = '', ...body] = text.split('\n');
  const terms: Term[] = [];
  const [words, names, pairs] = [
    new Map<string, number>(),
    new Map<string, number>(),
    new Map<number, number>(),
  ];
  const repeats: number[] = [];

  for (const [index, line] of [subject, ...body].entries()) {
    const add = <K>(map: Map<K, number>, key: K, kind: Term['kind'], written: string): number | undefined => {
      if (!map.has(key) && terms.length < MAX_TERMS) {
        map.set(key, terms.length);
        const isWeak = kind === 'word' && (WEAK_WORDS.has(written) || STOP_WORDS.has(written));
        const weight = KIND_WEIGHTS[kind] * (index === 0 ? 1 : BODY_WEIGHT) * (isWeak ? WEAK_WEIGHT : 1);
        terms.push({ kind, text: written, weight });
      }
      const id = map.get(key);
      if (id !== undefined) repeats[id] = (repeats[id] ?? 0) + 1;
      return id;
    };
    const lineNames = namesIn(line);
    for (const name of lineNames) add(names, nameKey(name), 'name', name);
    // In `beforeMount`, "before" is no stop word.
    const inNames = new Set(lineNames.flatMap(wordsOf).filter((word) => word.length > 1));
    let previous: number | undefined;
    for (const word of wordsOf(line).filter((one) => isSignificant(one) || inNames.has(one))) {
      const id = add(words, stemOf(word), 'word', word);
      if (id !== undefined && previous !== undefined && id !== previous) {
        add(pairs, pairKey(previous, id), 'pair', `${terms[previous]?.text} ${word}`);
      }
      previous = id;
    }
  }

  const [, inBrackets, bare] = SCOPE.exec(subject) ?? [];
  return {
    terms: terms.map((term, id) => ({ ...term, weight: term.weight * repeatBoost(repeats[id] ?? 1) })),
    words,
    names,
    pairs,
    mentions: [...mentionsIn(text), ...bareMentionsIn(subject)],
    scope: wordsOf(inBrackets ?? bare ?? '')
      .filter(isSignificant)
      .map(stemOf),
    subject,
    isAscii: !NOT_ASCII.test(text),
  };
}

/** The same in either order, since "user parsing" is `parseUser`. */
export function pairKey(one: number, other: number): number {
  return Math.min(one, other) * MAX_TERMS + Math.max(one, other);
}

function shortened(task: string): string {
  const half = MAX_TASK_LENGTH / 2;
  return task.length > MAX_TASK_LENGTH ? `${task.slice(0, half)}\n${task.slice(-half)}` : task;
}

function repeatBoost(count: number): number {
  return (2 * count) / (count + 1);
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
      /`$|\w[.#]|::/.test(before) ||
      /^(?:`|\(\)|\.\w|::)/.test(after) ||
      (/^[A-Z][a-z]/.test(name) && /[a-z] /.test(before) && isSignificant(name.toLowerCase()));
    return isCode && nameKey(name).length > 2 ? name : [];
  });
}

function mentionsIn(text: string): Mention[] {
  const found = new Map<string, Mention>();
  for (const { path, ranges, line = ranges?.[0]?.[0] } of citationsIn(text, hasExtension)) {
    if (isInDependency(path)) continue;
    found.set(`${path}:${line}`, { path: path.replace(/^(?:\.{1,2}\/)+/, ''), line: line && line - 1 });
  }
  const withLinesFirst = [...found.values()].sort(
    (a, b) => Number(a.line === undefined) - Number(b.line === undefined),
  );
  return withLinesFirst.slice(0, MAX_MENTIONS);
}

function bareMentionsIn(subject: string): Mention[] {
  return [...new Set(subject.toLowerCase().match(BARE_FILE))].map((path) => ({ path, isBare: true }));
}

const PROSE_WORDS =
  /\b(?:readme|docs?|documentation|changelog|guide|tutorial)\b|文档|ドキュメント|문서|документац/i;
const ROLE_WORDS: Record<Exclude<FileRole, 'source'>, RegExp> = {
  test: /\b(?:tests?|specs?|test_\w+)\b|测试|テスト|테스트|тест/i,
  prose: PROSE_WORDS,
  guide: PROSE_WORDS,
  other: /\b(?:ci|workflows?|dockerfile|makefile|examples?|benchmarks?)\b/i,
};
const QUESTION = /^(?:how|what|where|why|explain|describe)\b|[?？]$/i;

/** How far the first line of a task asks for files of a role, from 0 to 1. Source needs no asking. */
export function demandFor(role: FileRole, subject: string): number {
  if (role === 'source') return 0;
  if (ROLE_WORDS[role].test(subject)) return 1;
  return (role === 'prose' || role === 'guide') && isQuestion(subject) ? 0.5 : 0;
}

/** Prose and comments answer questions, though they are seldom what a fix changes. */
export function isQuestion(subject: string): boolean {
  return QUESTION.test(subject.trim());
}
