import type { Syntax } from '../../languages/syntax';

const NAME = String.raw`[\w$\u00aa-\uffff]+`;
const MODIFIER_WORDS =
  'export default declare public private protected internal static abstract final sealed partial async override ' +
  'readonly open data inline suspend unsafe const local typedef';
const MODIFIERS = String.raw`(?:(?:${MODIFIER_WORDS.replaceAll(' ', '|')}|pub(?:\([^)]*\))?|extern(?: "\w+")?) )*`;
const NOT_A_STATEMENT = String.raw`(?!(?:if|else|for|foreach|while|do|switch|case|catch|return|throw|new|await|yield|using|lock|goto|function|async ?\(|super|typeof)(?![\w$]))`;

// The first group of each pattern is the name.
const FUNCTION = new RegExp(
  String.raw`^${MODIFIERS}(?:function\b ?[*&]? ?|(?:def|defp|fn|fun|sub|macro_rules!) (?:<[^>]*> )?(?:self\.)?|func (?:\([^)]*\) )?)(${NAME}(?:\.${NAME})*[?!]?|\[\]=?)`,
);
const TYPE = new RegExp(
  String.raw`^${MODIFIERS}(?:enum class|class|interface|enum|struct|union|trait|namespace|module|defmodule|mod|object|protocol|record|message|service)\s+(?!extends\b)(?:[A-Z\d]+_[A-Z_]+ (?=[A-Z]))?(${NAME}(?:(?:\.|::|\\)${NAME})*)(?![\w$])(?![;,]|\s*\*|\s+\w+(?:[;(,[]| =))`,
);
const ALIAS = new RegExp(String.raw`^${MODIFIERS}type (${NAME})[ <[]`);
const IMPLEMENTATION = /^(?:unsafe )?impl(?:<.*?>)? (?:.* for )?&?(?:\w+::)*(\w+)/;
const FUNCTION_VALUE = new RegExp(
  String.raw`^${MODIFIERS}(?:let |var )?(?:${NAME}\.)*(#?${NAME})(?:: [^=]+?)? ?[=:] ?(?:async ?)?(?:function\b|(?:<.*>)?\([^()]*\)(?:: [^=]+)? =>|${NAME} =>)`,
);
const METHOD = new RegExp(
  String.raw`^${NOT_A_STATEMENT}${MODIFIERS}(?:[gs]et )?\*?(#?${NAME})\??(?:<.*>)? ?\(`,
);
const TYPED_FUNCTION = new RegExp(
  String.raw`^${NOT_A_STATEMENT}(?:[\w<>[\],.?:*& ]*[ *&])?(?:\w+::)*(~?\w+)(?:<[\w, ]*>)? ?\(`,
);
const PROPERTY = /^(?:public|protected|internal|private) [^=(]+ (\w+) \{(?: [gs]et\b|$)/;
const SHELL_FUNCTION = /^(?:function |(?=[\w:.-]+ ?\(\)))([\w:.-]+)/;
const CONSTANT = new RegExp(
  String.raw`^(?:export |declare |pub(?:\(\w+\))? )*(?:(?:const|let|var|static) (?:mut )?|(?=[A-Z][A-Z\d_]+(?:: .*)? = ))(${NAME})`,
);
const TEST_CASE =
  /^(?:RSpec\.)?(?:describe|context|suite|it|test|bench|t\.Run)(?:\.\w+)*[( ](['"`])(.+?)(?<!\\)\1/;
const KEY = /^(?:- )?(?:"([^"]+)"|([\w$./@-][^:#]*?)) ?:(?: |$|[[{])/;

const IMPORT =
  /^(?:import[ {"']|from \S+ import\b|export (?:type )?(?:\*|\{.*\} from)|(?:pub )?use [\w\\:{]|using (?:static )?[\w.]+(?:;| =)|# ?(?:include|import)\b|require(?:_relative|_once)?[ (]['"]|extern crate|(?:pub\S* )?mod \w+;|package [\w.]+;?$|namespace [\w.\\]+;|(?:const|let|var) [^=]+= require\()/;
const DECORATOR = /^(?:@[\w.]+(?:\(.*[^;{]|\(\{?| +(?:\/\/|#).*)?$|#\[|template ?<[^(){]*$)/;

/** The name that a line defines by its language's own pattern. */
export function ownDefinedName(text: string, { definition }: Syntax): string | undefined {
  return definition?.exec(text)?.slice(1).filter(Boolean).join('.');
}

/** The name that a line defines by a keyword or as a test's title. */
export function definedName(text: string, { family }: Syntax): string | undefined {
  if (family === 'shell') return SHELL_FUNCTION.exec(text)?.[1];
  return (
    (FUNCTION.exec(text) ?? TYPE.exec(text) ?? ALIAS.exec(text) ?? IMPLEMENTATION.exec(text))?.[1] ??
    testTitle(text)
  );
}

/** The name in a signature that looks like a call or an assignment, by its first and last lines. */
export function callableName(
  head: string,
  tail: string,
  { family }: Syntax,
  mayLackBody: boolean,
): string | undefined {
  if (family === 'typed') {
    const isDefinition = /\{$|\{.*\}$/.test(tail) || (mayLackBody && /^[^(]+ [^(]+\(/.test(head));
    return isDefinition
      ? (TYPED_FUNCTION.exec(head) ?? (mayLackBody ? PROPERTY.exec(head) : null))?.[1]
      : undefined;
  }
  if (family !== 'script') return undefined;
  const value = FUNCTION_VALUE.exec(/[(<{]$/.test(head) && head !== tail ? head + tail : head);
  if (value) return value[1];
  const hasBody = /\)(?::.*)? ?\{\}?$|^\{$/.test(tail) && !/\bfunction\b|=> \{$/.test(tail);
  return hasBody || mayLackBody ? METHOD.exec(head)?.[1] : undefined;
}

export function constantName(text: string): string | undefined {
  return CONSTANT.exec(text)?.[1];
}

export function typedefName(first: string, last: string): string | undefined {
  return first.startsWith('typedef ') ? (/\(\*(\w+)\)/.exec(first) ?? /(\w+);$/.exec(last))?.[1] : undefined;
}

export function testTitle(text: string): string | undefined {
  return TEST_CASE.exec(text)?.[2];
}

export function keyName(text: string): string | undefined {
  const match = KEY.exec(text);
  return match?.[1] ?? match?.[2];
}

export function isType(text: string): boolean {
  return TYPE.test(text) || IMPLEMENTATION.test(text);
}

/** As on a line of its own above a C function's name. */
export function isReturnType(text: string): boolean {
  return /^[\w *]+$/.test(text);
}

export function isImport(text: string, { family }: Syntax): boolean {
  return family === 'shell' ? /^(?:source|\.) /.test(text) : IMPORT.test(text);
}

export function isDecorator(text: string, { family }: Syntax): boolean {
  return DECORATOR.test(text) || (family === 'typed' && /^\[[A-Z].*\]$/.test(text));
}
