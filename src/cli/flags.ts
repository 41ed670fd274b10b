import { closest, distance } from 'fastest-levenshtein';
import { parseArgs, type ParseArgsConfig } from 'node:util';
import { wrongUsage } from './failure';

type Flags = NonNullable<ParseArgsConfig['options']>;

export type Parsed<F extends Flags> = ReturnType<typeof parseArgs<{ options: F; allowPositionals: true }>>;

/** Like `parseArgs`, with one clear line for each mistake, and values may start with a dash. */
export function parseFlags<F extends Flags>(args: readonly string[], options: F): Parsed<F> {
  const parsed = parseArgs({ args: [...args], options, strict: false, tokens: true });
  for (const token of parsed.tokens) {
    if (token.kind !== 'option') continue;
    const { name, rawName, value, inlineValue } = token;
    if (!Object.hasOwn(options, name)) {
      const known = Object.keys(options).map((flag) => `--${flag}`);
      throw wrongUsage(`Unknown option ${JSON.stringify(rawName)}. ${suggestion(`--${name}`, known)}`);
    }
    if (options[name]?.type === 'boolean') {
      if (value !== undefined) throw wrongUsage(`${rawName} takes no value.`);
    } else if (value === undefined || (!inlineValue && /^--?[a-z][\w-]*(=|$)/.test(value))) {
      throw wrongUsage(`${rawName} needs a value.`);
    }
  }
  return parsed;
}

export function suggestion(typed: string, known: readonly string[]): string {
  const nearest = known.length > 0 ? closest(typed, known) : undefined;
  return nearest !== undefined && distance(typed, nearest) <= 2
    ? `Did you mean ${nearest}?`
    : 'See context-fit --help.';
}

export function oneOf<T extends string>(
  flag: string,
  value: string | undefined,
  choices: readonly T[],
): T | undefined {
  const choice = choices.find((candidate) => candidate === value);
  if (value === undefined || choice !== undefined) return choice;
  throw wrongUsage(`${flag} must be one of ${choices.join(', ')}, not ${JSON.stringify(value)}.`);
}

/** Takes 8000, 8,000 and 8k alike. */
export function tokenCount(flag: string, value: string | undefined, least: number): number | undefined {
  if (value === undefined) return undefined;
  const match = /^(?:(\d+|\d{1,3}(?:[,_]\d{3})+)|(\d+(?:\.\d{1,3})?)([km]))$/i.exec(value);
  const [, plain, scaled, unit] = match ?? [];
  const count = plain
    ? Number(plain.replace(/[,_]/g, ''))
    : Math.round(Number(scaled) * (unit?.toLowerCase() === 'm' ? 1e6 : 1e3));
  if (Number.isSafeInteger(count) && count >= least) return count;
  const kind = least > 0 ? 'a positive whole number' : 'a whole number';
  throw wrongUsage(`${flag} must be ${kind} of tokens, such as 8000 or 8k, not ${JSON.stringify(value)}.`);
}
