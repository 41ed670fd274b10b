import { LANGUAGES } from '../languages/languages';
import type { Span } from '../model/ranges';
import type { Document } from './document';
import type { Section } from './sections/section';
import { bucketOf } from './names';

export interface Definition {
  readonly name: string;
  readonly bucket: number;
  readonly section: Section;
  readonly kind: 'type' | 'function' | 'value';
  /** Reached through a type or a function, so other files need not import its name. */
  readonly isMember: boolean;
  /** The name of that type or function. */
  readonly owner?: string;
  readonly isPublic: boolean;
  /** A member of an interface, a trait or a protocol. */
  readonly isInInterface: boolean;
  /** Its name would hardly be a local variable's, so a file that has the name uses this definition. */
  readonly isDistinctive: boolean;
  /** Its lines, without its comments and its members. */
  readonly ownLines: number;
}

/** What ranking needs of a definition. It is known without the text. */
export type DefinitionSummary = Omit<Definition, 'section'> & {
  readonly section: Pick<Section, 'start' | 'end' | 'header'>;
};

interface Scope {
  readonly isInterface?: boolean;
  readonly owner?: string;
  readonly isMember: boolean;
  readonly isPublic: boolean;
}

const TYPE = /\b(?:class|interface|enum|struct|union|trait|protocol|record|object|type|typedef) +[\w{]/;
/** Adds members to a type that is defined elsewhere. */
const EXTENSION = /^\s*(?:\w+ )?(?:impl|extension)\b/;
const NAMESPACE = /^\s*(?:\w+ )*(?:namespace|module|defmodule|mod) /;
const RECEIVER = /^func \((?:\w+ )?\*?(\w+)/;
const PRIVATE = /\b(?:private|fileprivate|defp)\b|^static /;
const INLINE_TESTS = /^(?:tests?|test_\w+)$/;
/** A function of so many lines is looked into, as it may be a module in all but name. */
const MIN_CLOSURE_LINES = 100;

const DEFINITION = new RegExp(
  String.raw`^[ \t#]*(?:[a-z()]+ ){0,3}(?:def|class|function\*?|func?|fun|fn|struct|enum|trait|interface|type|module|define) (?:\([^)\n]*\) |self\.)?(\w+)` +
    String.raw`|^(?:export )?const (\w+)` +
    // A function in the style of C or Java.
    String.raw`|^(?:[ \t]+(?:public|protected|private|static) |\w)[^(=;\n]{0,80}[ *:](\w+)\([^;\n]*$`,
  'gm',
);

/** What a file of code defines, in file order. */
export function definitionsOf(document: Document): Definition[] {
  const found: Definition[] = [];
  const isExported = exportRuleOf(document);
  /** Returns the number of lines that the definitions take. */
  const visit = (sections: readonly Section[], scope: Scope): number => {
    let lines = 0;
    for (const section of sections) {
      const { kind, name, header, doc, end } = section;
      if (!header || (kind !== 'definition' && kind !== 'block')) continue;
      const head = document.slice(header.start, header.start + 1).slice(0, 200);
      if (name === '_' || INLINE_TESTS.test(name ?? '')) continue;
      if (!name || kind === 'block' || EXTENSION.test(head) || NAMESPACE.test(head)) {
        // The body of a block in a function is only statements.
        if (!scope.isMember)
          lines += visit(section.children, { ...scope, isMember: EXTENSION.test(head), owner: name });
        continue;
      }
      const beforeName = head.slice(0, head.indexOf(name) + 1);
      const isType = TYPE.test(beforeName);
      const isMember = scope.isMember || RECEIVER.test(head);
      const isPublic =
        scope.isPublic &&
        !/^(?:#|_(?!_\w+__$))/.test(name) &&
        !PRIVATE.test(beforeName) &&
        (scope.isInterface === true || isExported(head, name, isMember));
      const at = found.length;
      const length = end - header.start - (doc && doc.start > header.start ? doc.end - doc.start : 0);
      const inner =
        isType || length >= MIN_CLOSURE_LINES
          ? visit(section.children, {
              owner: name,
              isInterface: /\b(?:interface|trait|protocol) /.test(beforeName),
              isMember: true,
              isPublic: isPublic && isType,
            })
          : 0;
      found.splice(at, 0, {
        name,
        bucket: bucketOf(name),
        section,
        kind: isType ? 'type' : isValue(head, name) ? 'value' : 'function',
        isMember,
        owner: isMember ? (RECEIVER.exec(head)?.[1] ?? scope.owner) : undefined,
        isPublic,
        isInInterface: scope.isInterface === true,
        isDistinctive: name.length > 2 && /[A-Z]|[a-z]_[a-z]/.test(name),
        ownLines: Math.max(1, length - inner),
      });
      lines += end - section.start;
    }
    return lines;
  };
  visit(document.sections, { isMember: false, isPublic: true });
  return found;
}

export function definitionSummaries(document: Document): DefinitionSummary[] {
  return document.derived(summarisedDefinitions);
}

function summarisedDefinitions(document: Document): DefinitionSummary[] {
  return document.summarised('definitions', () =>
    document.derived(definitionsOf).map((definition) => {
      const { start, end, header } = definition.section;
      return { ...definition, section: { start, end, header } };
    }),
  );
}

function isValue(head: string, name: string): boolean {
  const afterName = head.slice(head.indexOf(name) + name.length);
  return /^(?:[^(<]*=|\s+\w)/.test(afterName) && !/=>|\bfunction\b|= (?:async )?[(<]/.test(afterName);
}

/** For the languages in which a definition is private unless it says otherwise. */
function exportRuleOf({
  language,
  text,
}: Document): (head: string, name: string, isMember: boolean) => boolean {
  if (language === LANGUAGES.go)
    return (head, name) => /^\p{Lu}/u.test(name) && !/^\p{Ll}/u.test(RECEIVER.exec(head)?.[1] ?? '');
  if (language === LANGUAGES.rust && /^\s*pub\b/m.test(text))
    return (head) => /^\s*(?:pub\b|macro_rules|fn .*;$)/m.test(head);
  if (language.syntax?.family !== 'script' || !/^export /m.test(text)) return () => true;
  const listed = new Set(
    text
      .match(/^export (?:default \w+;?$|\{[^}]*\})/gm)
      ?.join()
      .split(/\W+/),
  );
  return (head, name, isMember) => isMember || head.startsWith('export ') || listed.has(name);
}

/** The innermost definition that holds all of `span`, if it has at most `maxLines`. */
export function definitionAround(
  span: Span,
  sections: readonly Section[],
  maxLines = 150,
): Section | undefined {
  const section = sections.find(({ start, end }) => start <= span.start && span.end <= end);
  if (!section) return undefined;
  const isShort = section.kind === 'definition' && section.end - section.start <= maxLines;
  return definitionAround(span, section.children, maxLines) ?? (isShort ? section : undefined);
}

/** A quick guess at the names that a text defines, several times faster than finding its sections. */
export function definedNames(document: Document): string[] {
  return document
    .summarised('defines', () => namesDefinedIn(document.peek()))
    .split(' ')
    .slice(1);
}

/** Each after a space. One string, since a name that is a slice of the text would keep all of that in memory. */
export function namesDefinedIn(text: string): string {
  const names = Array.from(text.matchAll(DEFINITION), (match) => match[1] ?? match[2] ?? match[3]);
  return ['', ...new Set(names)].join(' ');
}

const LINES_AROUND = 15;

/** The definition that holds `span`, or else the lines around it. */
export function surroundingsOf(span: Span, { sections, lineCount }: Document): Span {
  const { start, end } = definitionAround(span, sections) ?? {
    start: Math.max(0, span.start - LINES_AROUND),
    end: Math.min(lineCount, span.end + LINES_AROUND),
  };
  return { start, end };
}
