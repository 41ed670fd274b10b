import { hasRandomPart, isSecretName, isSecretSetting } from './envSettings';
import { isCertainPlaceholder } from './placeholders';
import { endOfMatch, type Span } from './span';

const ASSIGNMENT =
  /^\uFEFF?[ \t]{0,80}(#[# \t]{0,80})?(?:(?:export|readonly|(?:declare|typeset)(?: -\w{1,8}){0,4})[ \t]{1,80})?(\w[\w.-]{0,200})(?:[ \t]{0,80}=|:(?= ))[ \t]{0,80}/gm;

const ENV_FILE_NAMES = [
  /\.env$/i,
  /^\.(?:env|envrc|flaskenv|dev\.vars)(?:[._-]|$)/i,
  /(?:^|\.)env\.(?:local|dev|development|prod|production|staging|test|example|sample|template|dist)(?:\.local)?$/i,
];

/** `.env`, `.env.local`, `production.env`, `.envrc` and the like, but not code such as `.env.d.ts`. */
export function isEnvFile(fileName: string): boolean {
  const name = fileName.replace(/^.*[\\/]/, '').replace(/(?:~|\.(?:bak|backup|old|orig|save|\d+))+$/i, '');
  return ENV_FILE_NAMES.some((pattern) => pattern.test(name)) && !/\.[cm]?[jt]s$/.test(name);
}

/** The secret values of a `.env` file, without their quotes. Assignments that are commented out count too. */
export function findEnvValues(text: string, fileName: string): Span[] {
  const inTemplate = /[._-](?:example|sample|template|dist|defaults)\b[^\\/]*$/i.test(fileName);
  const spans: Span[] = [];
  const assignments = new RegExp(ASSIGNMENT);
  for (let match = assignments.exec(text); match; match = assignments.exec(text)) {
    const [head, comment, name = ''] = match;
    // "# Token: ask the team" is prose.
    if (comment && !head.includes('=')) continue;
    const from = match.index + head.length;
    const [start, end] = quotedValueRange(text, from) ?? unquotedValueRange(text, from);
    if (!isSecretSetting(name, text.slice(start, end), inTemplate)) continue;
    spans.push({ start, end, kind: '.env value' });
    assignments.lastIndex = end;
  }
  return spans;
}

function quotedValueRange(text: string, from: number): [number, number] | undefined {
  const quote = text[from];
  if (quote !== '"' && quote !== "'" && quote !== '`') return undefined;
  const isJson = endOfMatch(/[{[]\n/y, text, from + 1) > from + 1;
  for (let end = text.indexOf(quote, from + 1); end !== -1; end = text.indexOf(quote, end + 1)) {
    // Only a quote that ends its line closes the value: others are escaped or nested, as in JSON.
    const after = endOfMatch(/[ \t;]*(?:#|\n|$)/y, text, end + 1);
    const mayClose = isJson ? /[}\]\n]/.test(text.charAt(end - 1)) : text[end - 1] !== '\\';
    if (end + 1 === text.length || (after > end + 1 && mayClose)) return [from + 1, end];
    // A quote that opens a later value shows that this one was never closed.
    if (/\n[# ]*(?:export )?[\w.-]+ ?= ?$/.test(text.slice(Math.max(from, end - 80), end))) return undefined;
  }
  return undefined;
}

function unquotedValueRange(text: string, from: number): [number, number] {
  let end = endOfMatch(/[^\n]*/y, text, from);
  while (text[end - 1] === '\\' && end < text.length) end = endOfMatch(/[^\n]*/y, text, end + 1);
  const comment = text.slice(from - 1, end).search(/[ \t]#(?:\s|$)/);
  const value = text.slice(from, comment === -1 ? end : from + comment);
  return [from, from + value.trimEnd().length];
}

/** Stricter than in a `.env` file: `SORT_KEY` and `PUBLIC_KEY` are no secrets. */
const STRICT_SECRET_NAME =
  /(?:SECRET|PASS|TOKEN|CREDENTIAL|PW|(?:API|ACCESS|PRIVATE|SIGNING|ENCRYPTION|MASTER|AUTH|APP|LICENSE)_?KEY)[A-Z\d_]{0,80}=/;
const ENV_LINE =
  /^\uFEFF?[+-]?[ \t]{0,80}(?:[#-] ?)?(?:export |declare -x )?(?<name>[A-Z\d_]{2,200}=)(?<quote>["']?)(?<value>[^\s"'`]{8,2000})\k<quote>(?:[ \t]{1,80}(?:#.*)?)?$/dgm;
/** A substitution, a call, an index, a member, or an argument in a list. */
const LOOKS_LIKE_CODE = /\$[{(]|^\$[A-Z\d_]+$|^[\w.]+[([].*[)\]];?$|^[a-z_]+(?:\.\w+)+;?$|,$/;

/** The secrets in `.env`-style lines of any other file, such as a diff or standard input. */
export function findEnvLines(text: string): Span[] {
  if (!STRICT_SECRET_NAME.test(text)) return [];
  const spans: Span[] = [];
  for (const match of text.matchAll(ENV_LINE)) {
    const { name = '', value = '' } = match.groups ?? {};
    if (!STRICT_SECRET_NAME.test(name) || !isSecretName(name.slice(0, -1))) continue;
    if (LOOKS_LIKE_CODE.test(value) || isCertainPlaceholder(value) || /x{10}|X{10}|EXAMPLE/.test(value))
      continue;
    const range = match.indices?.groups?.value;
    if (range && hasRandomPart(value)) spans.push({ start: range[0], end: range[1], kind: '.env value' });
  }
  return spans;
}
