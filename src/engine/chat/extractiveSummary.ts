import { plural } from '../numbers';
import type { Counter } from '../tokens/counter';
import type { Message } from './conversation';
import { cutMiddle } from './cutMiddle';

const LONGEST_EXCERPT = 160;

/** Without a model: the opening words of each message, after the earlier bullets; the oldest give way. */
export function extractiveSummary(
  previous: string,
  leaving: readonly Message[],
  covers: number,
  limit: number,
  counter: Counter,
): string {
  const [first = '', ...rest] = previous.split('\n');
  const written = first.startsWith('[') && !first.startsWith('[Excerpts');
  const state = written ? first : `[Excerpts from ${plural(covers, 'earlier message')}]`;
  return withinLimit(
    state,
    [...rest.filter(Boolean), ...leaving.flatMap(excerptOf)].reverse(),
    limit,
    counter,
    true,
  );
}

/** The state line and as many of the bullets as fit, taken from the first on. */
export function withinLimit(
  state: string,
  bullets: readonly string[],
  limit: number,
  counter: Counter,
  newestFirst = false,
): string {
  const head = cutMiddle(state, limit, counter);
  const textOf = (kept: readonly string[]): string =>
    [head, ...(newestFirst ? kept.toReversed() : kept)].join('\n');
  let count = 0;
  while (count < bullets.length && counter.count(textOf(bullets.slice(0, count + 1))) <= limit) count++;
  return textOf(bullets.slice(0, count));
}

function excerptOf({ role, text }: Message): string[] {
  const words = text
    .slice(0, LONGEST_EXCERPT * 10)
    .replace(/```[^]*?(```|$)/g, ' ')
    .replace(/\s+/g, ' ')
    .trim();
  if (role === 'tool' || words === '') return [];
  const sentence = /^.{20,}?[.!?。](?= |$)/.exec(words)?.[0] ?? words;
  return [
    `- ${role === 'user' ? 'Asked' : 'Answered'}: ${Array.from(sentence).slice(0, LONGEST_EXCERPT).join('')}`,
  ];
}
