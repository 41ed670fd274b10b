import type { Span } from '../../model/ranges';
import { type CodeLines, lineKindAt, textAt } from './codeLines';

const SAFETY_WORDS =
  /\b(?:safety|security|insecure|CVE-\d|CWE-\d|XSS|CSRF|SSRF|ReDoS|vulnerab|(?:sql|command|shell|code|header|html|log|script|prompt|against|prevents?|avoids?) injection|injection (?:attack|risk)|(?:path|directory) traversal|prototype pollution|timing attack|constant[- ]time compar|untrusted|attacker|thread[- ]?(?:un)?safe|not safe|race condition|deadlock|(?:do not|don't|never|must not) (?:remove|delete|reorder|log)\b|must (?:be )?(?:hold|held|locked)|(?:lock|mutex) (?:is )?held|holding the (?:lock|mutex))/i;
const LICENCE_WORDS =
  /SPDX-License-Identifier|\bcopyright (?:\(c\)|©|\d{4})|©|all rights reserved|licen[sc]ed (?:under|to)|permission is hereby granted|(?:MIT|BSD|Apache|Public)(?:[- ]style)? Licen[sc]e|@licen[sc]e/i;
const DOCSTRING = /^[rRuU]?(?:"""|''')/;
const MAX_SAFETY_COMMENT_LINES = 8;
/** Licences stand at the top of a file. */
const MAX_LICENCE_START = 10;

/** Where the comment that ends just above `line` starts, no earlier than `limit`. */
export function commentAbove(code: CodeLines, line: number, limit: number): number {
  let start = line;
  while (start > limit && lineKindAt(code, start - 1) === 'comment') start--;
  return start;
}

/** The part of a comment that is about safety or security: all of a short one, else that paragraph. */
export function safetyCommentIn(code: CodeLines, comment: Span): Span | undefined {
  const hit = firstMatch(code, comment, SAFETY_WORDS);
  if (hit === undefined) return undefined;
  if (comment.end - comment.start <= MAX_SAFETY_COMMENT_LINES) return comment;
  const hasWords = (line: number): boolean => /[^\s/*#!-]/.test(textAt(code, line));
  let [start, end] = [hit, hit + 1];
  while (start > Math.max(comment.start, hit - 2) && hasWords(start - 1)) start--;
  // A heading such as "# Safety" has an empty line below it.
  while (end < Math.min(comment.end, start + MAX_SAFETY_COMMENT_LINES) && (hasWords(end) || end === hit + 1))
    end++;
  return { start, end };
}

export function isLicence(code: CodeLines, comment: Span): boolean {
  return comment.start <= MAX_LICENCE_START && firstMatch(code, comment, LICENCE_WORDS) !== undefined;
}

export function isDocstring(code: CodeLines, line: number): boolean {
  return code.syntax.docstrings === true && DOCSTRING.test(textAt(code, line));
}

/** The string that opens a body. */
export function docstringIn(code: CodeLines, body: Span): Span | undefined {
  if (!code.syntax.docstrings) return undefined;
  let { start } = body;
  while (start < body.end && lineKindAt(code, start) !== 'code') start++;
  if (start === body.end || !isDocstring(code, start)) return undefined;
  let end = start + 1;
  for (let at = end; at < body.end && lineKindAt(code, at) !== 'code'; at++)
    if (lineKindAt(code, at) === 'string') end = at + 1;
  return { start, end };
}

function firstMatch(code: CodeLines, { start, end }: Span, pattern: RegExp): number | undefined {
  for (let at = start; at < end; at++) if (pattern.test(textAt(code, at))) return at;
  return undefined;
}
