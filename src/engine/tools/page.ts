import { plural } from '../model/numbers';
import type { Caps } from '../model/options';
import type { Counter } from '../model/tokenizer';
import { prefixWithin } from '../tokens/truncate';
import { Mistake } from './toolInputError';

/** The most that one result may have, its marker included. Tokens are the counter's own. */
export interface Room extends Caps {
  readonly tokens: number;
  readonly counter: Counter;
}

/** A page has this much even where there is no room for it, so that paging always ends. */
const LEAST_CHARACTERS = 32;

/** The part of a result from character `offset` on that fits, and a marker that says how to go on. */
export function page(text: string, offset: number | undefined, room: Room): string {
  const from = offset ?? 0;
  if (from > 0 && from >= text.length) {
    throw new Mistake(`offset ${from} is past the end of this result. Leave it out to start again.`);
  }
  const rest = text.slice(from);
  return firstPage(rest, room, (shown) => {
    const lines = lineBreaks(rest.slice(shown, -1)) + 1;
    return `[${plural(lines, 'more line')}. Repeat this call with offset=${from + shown}.]`;
  });
}

/**
 * All of `text` if it fits. Otherwise its first lines, or the start of a line that is too long alone, and the
 * marker for that many characters. The first `lead` characters are a heading, which is no progress.
 */
export function firstPage(text: string, room: Room, marker: (shown: number) => string, lead = 0): string {
  const { counter, maxLines, maxCharacters } = room;
  const within = (tokens: number, characters: number): number =>
    prefixWithin(text, Math.max(tokens, 1), counter, Math.min(text.length, Math.max(characters, 0))).length;
  if (within(room.tokens, Math.min(maxCharacters, endOfLine(text, maxLines))) === text.length) return text;

  let tokens = room.tokens;
  let characters = Math.min(maxCharacters, endOfLine(text, maxLines - 1));
  for (;;) {
    const most = within(tokens, characters);
    const lineEnd = most > 0 ? text.lastIndexOf('\n', most - 1) + 1 : 0;
    const least = leastEnd(text, lead);
    const shown = lineEnd > lead ? lineEnd : Math.max(most, least);
    if (shown === text.length) return text;

    const body = text.slice(0, shown);
    const result = `${body}${body.endsWith('\n') ? '' : '\n'}${marker(shown)}`;
    const extraTokens = counter.count(result) - room.tokens;
    const extraCharacters = result.length - maxCharacters;
    if (shown <= least || (extraTokens <= 0 && extraCharacters <= 0)) return result;
    if (extraTokens > 0) tokens = Math.min(tokens, counter.count(body)) - extraTokens;
    characters = shown - Math.max(extraCharacters, 1);
  }
}

export function lineBreaks(text: string): number {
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

function leastEnd(text: string, lead: number): number {
  const end = Math.min(lead + LEAST_CHARACTERS, text.indexOf('\n', lead) + 1 || text.length);
  return (text.codePointAt(end - 1) ?? 0) > 0xffff ? end + 1 : end;
}

const LENGTH = 120;
/** Of a long line, so much is shown before the place that matters. */
const BEFORE = 30;

/** A short piece of `text` on one line, with the character at `place` in it. */
export function snippet(text: string, place = 0): string {
  const start = place > LENGTH / 2 && text.trim().length > LENGTH ? place - BEFORE : 0;
  const window = text.slice(start).trimStart();
  const shown = window
    .slice(0, LENGTH)
    .replace(/\p{Surrogate}/gu, '')
    .replace(/\s+/g, ' ')
    .trimEnd();
  return `${start > 0 ? '…' : ''}${shown}${window.trimEnd().length > LENGTH ? '…' : ''}`;
}
