import { plural } from '../model/numbers';
import type { Counter } from '../model/tokenizer';
import type { Message, Summary } from './conversation';
import { cutMiddle } from './cutMiddle';

export interface SummarySize {
  readonly limit: number;
  readonly counter: Counter;
}

const LONGEST_EXCERPT = 160;
const ASKED = '- Asked: ';
const ANSWERED = '- Answered: ';

/** Without a model: the opening words of each message. Answers give way first, a model's bullets last. */
export function extractiveSummary(
  previous: Summary | undefined,
  messages: readonly Message[],
  size: SummarySize,
): Summary {
  const [first = '', ...earlier] = previous?.text.split('\n') ?? [];
  const written = first.startsWith('[') && !first.startsWith('[Excerpts');
  const state = written ? first : `[Excerpts from ${plural(messages.length, 'earlier message')}]`;
  const bullets = [...new Set([...earlier, ...messages.slice(previous?.covers).flatMap(excerptOf)])];
  const kind = (bullet: string): number => [ASKED, ANSWERED].findIndex((label) => bullet.startsWith(label));
  const wanted = bullets.toReversed().sort((a, b) => kind(a) - kind(b));
  return { text: summaryWithin(state, bullets, size, wanted), covers: messages.length, extractive: true };
}

/** The state line and the bullets, as many as fit of them in the order `wanted`. */
export function summaryWithin(
  state: string,
  bullets: readonly string[],
  { limit, counter }: SummarySize,
  wanted = bullets,
): string {
  const head = cutMiddle(state, limit, counter);
  const textWith = (count: number): string => {
    const kept = new Set(wanted.slice(0, count));
    return [head, ...bullets.filter((bullet) => kept.has(bullet))].join('\n');
  };
  let count = 0;
  while (count < wanted.length && counter.count(textWith(count + 1)) <= limit) count++;
  return textWith(count);
}

function excerptOf({ role, text }: Message): string[] {
  const words = text
    .slice(0, LONGEST_EXCERPT * 10)
    .replace(/```[^]*?(```|$)/g, ' ')
    .replace(/\s+/g, ' ')
    .trim();
  if (role === 'tool' || words === '') return [];
  const sentence = /^.{20,}?[.!?。](?= |$)/.exec(words)?.[0] ?? words;
  return [(role === 'user' ? ASKED : ANSWERED) + Array.from(sentence).slice(0, LONGEST_EXCERPT).join('')];
}
