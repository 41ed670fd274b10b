import { plural } from '../model/numbers';
import type { Caps } from '../model/options';
import type { Counter } from '../model/tokenizer';
import { prefixWithin } from '../tokens/truncate';
import { ToolInputError } from './toolInputError';

/** The most that one result may have, its marker included. Tokens are the counter's own. */
export interface PageLimits extends Caps {
  readonly tokens: number;
  readonly counter: Counter;
}

/** A page has this much even where there is no room for it, so that paging always ends. */
const MIN_PAGE_LENGTH = 32;

/**
 * The part of a result from character `offset` on that fits, and a marker that says how to go on. Only the first page
 * has the `heading`, which offsets do not count.
 */
export function page(text: string, offset: number | undefined, limits: PageLimits, heading = ''): string {
  const from = offset ?? 0;
  if (from > 0 && from >= text.length) {
    throw new ToolInputError(`offset ${from} is past the end of this result. Leave it out to start again.`);
  }
  const top = from === 0 && heading !== '' ? `${heading}\n` : '';
  const rest = top + text.slice(from);
  const marker = (shown: number): string => {
    const lines = countLineBreaks(rest.slice(shown, -1)) + 1;
    return `[${plural(lines, 'more line')}. Repeat this call with offset=${from + shown - top.length}.]`;
  };
  return text === '' ? heading : firstPage(rest, limits, marker, top.length);
}

export function fitsOnePage(text: string, { maxLines, maxCharacters, tokens, counter }: PageLimits): boolean {
  return text.length <= maxCharacters && countLineBreaks(text) < maxLines && counter.count(text) <= tokens;
}

/**
 * All of `text` if it fits. Otherwise its first lines, or the start of a line that is too long alone, and the
 * marker for that many characters. The first `headingLength` characters are a heading, which is no progress.
 */
export function firstPage(
  text: string,
  limits: PageLimits,
  marker: (shown: number) => string,
  headingLength = 0,
): string {
  const { counter, maxLines, maxCharacters } = limits;
  const within = (tokens: number, characters: number): number =>
    prefixWithin(text, Math.max(tokens, 1), counter, Math.min(text.length, Math.max(characters, 0))).length;
  if (within(limits.tokens, Math.min(maxCharacters, endOfLine(text, maxLines))) === text.length) return text;

  let tokens = limits.tokens;
  let characters = Math.min(maxCharacters, endOfLine(text, maxLines - 1));
  for (;;) {
    const maxEnd = within(tokens, characters);
    const lineEnd = maxEnd > 0 ? text.lastIndexOf('\n', maxEnd - 1) + 1 : 0;
    const minEnd = minPageEnd(text, headingLength);
    const shown = lineEnd > headingLength ? lineEnd : Math.max(maxEnd, minEnd);
    if (shown === text.length) return text;

    const body = text.slice(0, shown);
    const result = `${body}${body.endsWith('\n') ? '' : '\n'}${marker(shown)}`;
    const extraTokens = counter.count(result) - limits.tokens;
    const extraCharacters = result.length - maxCharacters;
    if (shown <= minEnd || (extraTokens <= 0 && extraCharacters <= 0)) return result;
    if (extraTokens > 0) tokens = Math.min(tokens, counter.count(body)) - extraTokens;
    characters = shown - Math.max(extraCharacters, 1);
  }
}

export function countLineBreaks(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at !== -1; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

function endOfLine(text: string, line: number): number {
  let end = 0;
  for (let count = 0; count < line && end < text.length; count++) {
    end = text.indexOf('\n', end) + 1 || text.length;
  }
  return end;
}

function minPageEnd(text: string, headingLength: number): number {
  const end = Math.min(headingLength + MIN_PAGE_LENGTH, text.indexOf('\n', headingLength) + 1 || text.length);
  return (text.codePointAt(end - 1) ?? 0) > 0xffff ? end + 1 : end;
}
