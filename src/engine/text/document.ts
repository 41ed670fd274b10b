import { detectLanguage, type Language, LANGUAGES } from '../languages/languages';
import type { ReadNotes } from '../model/report';
import { CountedText, type TextSource } from './lines';
import { scanSections } from './sections/scan';
import type { Section } from './sections/section';
import type { Summary } from './summary';

/**
 * One version of one text, with its secrets redacted. It never changes, and all that is computed from the text
 * is kept here, so no result can outlive or mistake its text.
 */
export class Document extends CountedText {
  readonly uri: string;
  readonly kind: DocumentKind | undefined;
  readonly language: Language;
  readonly storage: TextStorage | undefined;
  readonly redactions: readonly Redaction[];
  readonly secretValues: readonly string[];
  readonly notes: ReadNotes;

  readonly #digest: (text: string) => string;
  #hash?: string;
  #results?: Result;

  constructor({
    uri,
    name,
    text,
    kind,
    storage,
    redactions = NO_REDACTIONS,
    secretValues = NO_VALUES,
    notes = NO_NOTES,
    digest,
    summary,
  }: DocumentInit) {
    super(text, summary);
    this.uri = uri;
    this.kind = kind;
    const detected = (): string =>
      LANGUAGE_IDS.get(detectLanguage(name, this.peek(), kind === 'output')) ?? 'plainText';
    this.language =
      kind === 'diff' || kind === 'gitLog'
        ? LANGUAGES[kind]
        : LANGUAGES[this.summarised('language', detected) as keyof typeof LANGUAGES];
    this.storage = storage;
    this.redactions = redactions;
    this.secretValues = secretValues;
    this.notes = notes;
    this.#digest = digest;
  }

  /** Of the text. It is the same in every process. */
  get hash(): string {
    return (this.#hash ??= this.#digest(this.text));
  }

  /** By the line scan, which is cheap. A `Parser` gives exact ones. */
  get sections(): readonly Section[] {
    return this.derived(scanSections);
  }

  /** Exact sections from the syntax tree, or the line scan's where there is no parser or the text does not parse. */
  async parsedSections(parser: Parser | undefined): Promise<readonly Section[]> {
    return (await parser?.(this)) ?? this.sections;
  }

  /** The result of `compute`, which runs once for this document. Pass a named function, not a new closure. */
  derived<V>(compute: (document: Document) => V): V {
    this.isInUse = true;
    const known = this.#find(compute, '');
    return known ? (known.value as V) : this.#keep(compute, '', compute(this));
  }

  /** The same for a result that depends on more than the document. `key` must spell out all of that. */
  cached<V>(slot: CacheSlot<V>, key: string, compute: () => V): V {
    if (!slot.isLasting) this.isInUse = true;
    const known = this.#find(slot, key);
    if (known) return known.value as V;
    const value = compute();
    let left = slot.size;
    this.#drop((kind) => kind === slot && --left <= 0);
    return this.#keep(slot, key, value);
  }

  /** What `cached` has kept, if anything. */
  recall<V>(slot: CacheSlot<V>, key: string): V | undefined {
    return this.#find(slot, key)?.value as V | undefined;
  }

  override forget(): void {
    super.forget();
    this.#drop(isPassing);
  }

  #find(kind: Result['kind'], key: string): Result | undefined {
    let result = this.#results;
    while (result && (result.kind !== kind || result.key !== key)) result = result.next;
    return result;
  }

  #keep<V>(kind: Result['kind'], key: string, value: V): V {
    this.#results = { kind, key, value, next: this.#results };
    return value;
  }

  #drop(isDropped: (kind: Result['kind']) => boolean): void {
    for (let result = this.#results, last: Result | undefined; result; result = result.next) {
      if (!isDropped(result.kind)) last = result;
      else if (last) last.next = result.next;
      else this.#results = result.next;
    }
  }
}

/** A linked list, the newest first. Most documents have one result, and a `Map` takes six times the memory for that. */
interface Result {
  readonly kind: CacheSlot<unknown> | ((document: Document) => unknown);
  readonly key: string;
  readonly value: unknown;
  next: Result | undefined;
}

function isPassing(kind: Result['kind']): boolean {
  return typeof kind === 'function' || !kind.isLasting;
}

export interface DocumentInit {
  readonly uri: string;
  /** The file name that tells the language. */
  readonly name: string;
  /** Redacted, with `\n` line ends. */
  readonly text: string | TextSource;
  readonly summary?: Summary;
  readonly kind?: DocumentKind;
  readonly storage?: TextStorage;
  readonly redactions?: readonly Redaction[];
  /** What its own scan found, allowed or not, to be redacted in other texts too. They must never leave memory. */
  readonly secretValues?: readonly string[];
  readonly notes?: ReadNotes;
  /** The hash function, which the engine itself lacks. */
  readonly digest: (text: string) => string;
}

/** What a text is when it is no file. `output` is pasted or piped text, such as a stack trace. */
export type DocumentKind = 'output' | 'problems' | 'diff' | 'gitLog';

/** How a file holds its text, so that an edit can be written back the same way. */
export interface TextStorage {
  readonly encoding: string;
  readonly hasByteOrderMark: boolean;
  /** The first one in the file. */
  readonly lineEnd: '\n' | '\r\n' | '\r';
}

/** A secret or a data URI that the text has a placeholder for. The hidden text must never leave memory. */
export interface Redaction {
  /** The placeholder's place in the document's text, in characters; `end` is exclusive. */
  readonly start: number;
  readonly end: number;
  readonly hiddenText: string;
}

/** Names one kind of result in `Document.cached`, and says how many of them a document keeps. */
export interface CacheSlot<V> {
  readonly size: number;
  /** It outlasts `forget`, since others tell by its identity that nothing has changed. */
  readonly isLasting?: true;
  /** Never set: it only carries the type. */
  readonly result?: V;
}

/** Gives a document's sections by its grammar. Undefined if it has none, or fails to parse. */
export type Parser = (document: Document) => Promise<readonly Section[] | undefined>;

const NO_REDACTIONS: readonly Redaction[] = [];
const NO_VALUES: readonly string[] = [];
const NO_NOTES: ReadNotes = {};

const LANGUAGE_IDS = new Map<Language, string>(
  Object.entries(LANGUAGES).map(([id, language]) => [language, id]),
);
