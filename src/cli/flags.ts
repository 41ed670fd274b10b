import { type Command, Option } from 'commander';
import type * as z from 'zod/mini';
import { defaultOf, type Options, type OptionValues, readOptions } from '../engine/model/options';
import { firstIssue } from '../engine/model/validation';
import { UsageError } from '../node/library/arguments';

export { UsageError };

/**
 * Each flag's help by its usage, in Commander's syntax: `'-o, --output <file>'`. A usage that ends in `...` may be
 * repeated.
 */
export type Flags = Readonly<Record<string, string>>;

/** The values as they were typed, under Commander's names: `filesFrom` for `--files-from`, `x` for `--no-x`. */
export type FlagValues<F extends Flags> = { readonly [Usage in keyof F as NameOf<Usage>]?: ValueOf<Usage> };

type ValueOf<Usage> = Usage extends `${string}...` ? string[] : Usage extends `${string}>` ? string : boolean;
type NameOf<Usage> = Usage extends `${infer Flag} <${string}`
  ? NameOf<Flag>
  : Usage extends `--no-${infer Name}`
    ? CamelCase<Name>
    : Usage extends `${string}--${infer Name}`
      ? CamelCase<Name>
      : never;
type CamelCase<Name extends string> = Name extends `${infer A}-${infer B}`
  ? `${A}${Capitalize<CamelCase<B>>}`
  : Name;

export function addFlags(command: Command, flags: Flags, heading = 'Options:'): void {
  const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];
  for (const [usage, help] of Object.entries(flags)) {
    const option = usage.endsWith('...')
      ? new Option(usage.slice(0, -3), `${help} May be repeated.`).argParser(collect)
      : new Option(usage, help);
    command.addOption(option.helpGroup(heading));
  }
}

/** The flags for some of the engine's options. `parseOptions` reads their values. */
export function flagsFor(options: Options): Flags {
  const flags = Object.entries(options).map(([name, option]): [string, string] => {
    const { description, choices = {}, valueName } = option;
    const fallback = defaultOf(option) as string | number | boolean | undefined;
    if (!valueName && fallback) return [flagName(`no-${name}`), `Turn this off: ${description}`];
    if (!valueName) return [flagName(name), description];
    const lines = [
      fallback === undefined ? description : `${description} Default: ${String(fallback)}.`,
      ...Object.entries(choices).map(([value, effect]) => `${value}: ${effect}`),
    ];
    return [`${flagName(name)} <${valueName}>`, lines.join('\n')];
  });
  return Object.fromEntries(flags);
}

export function parseOptions<T extends Options>(
  options: T,
  values: Record<string, unknown>,
): OptionValues<T> {
  return readOptions(options, ({ schema, valueName }, name) => {
    const flag = flagName(name);
    let value = values[name];
    if (typeof value === 'string' && valueName === 'tokens') value = parseTokens(flag, value, 0);
    if (typeof value === 'string' && valueName === 'number' && /\d/.test(value) && !isNaN(+value))
      value = +value;
    return parseFlag(flag, schema, value);
  });
}

export function parseFlag<T>(flag: string, schema: z.ZodMiniType<T>, value: unknown): T {
  const result = schema.safeParse(value);
  if (!result.success) throw new UsageError(`${flag} ${firstIssue(result.error).message}.`);
  return result.data;
}

/** Takes 8000, 8,000 and 8k alike. */
export function parseTokens(flag: string, typed: string | undefined, min: number): number | undefined {
  if (typed === undefined) return undefined;
  const match = /^(?:(\d+|\d{1,3}(?:[,_]\d{3})+)|(\d+(?:\.\d{1,3})?)([km]))$/i.exec(typed);
  const [, plain, scaled, unit] = match ?? [];
  const count = plain
    ? Number(plain.replace(/[,_]/g, ''))
    : Math.round(Number(scaled) * (unit?.toLowerCase() === 'm' ? 1e6 : 1e3));
  if (Number.isSafeInteger(count) && count >= min) return count;
  const kind = min > 0 ? 'a positive whole number' : 'a whole number';
  throw new UsageError(
    `${flag} must be ${kind} of tokens, such as 8000 or 8k, not ${JSON.stringify(typed)}.`,
  );
}

/**
 * Refuses `--task --line-numbers`, where Commander would take the second flag for the task. Other values may
 * start with a dash, as in `--task "- why?"`, and any value may after `=`.
 */
export function checkFlagValues({ options }: Command, args: readonly string[]): void {
  for (let index = 0; index < args.length && args[index] !== '--'; index++) {
    const [flag = '', inlineValue] = args[index]?.split('=') ?? [];
    const option = options.find(({ long, short }) => flag === long || flag === short);
    if (!option) continue;
    if (inlineValue !== undefined && !option.required) throw new UsageError(`${flag} takes no value.`);
    if (inlineValue !== undefined || !option.required) continue;
    const value = args[++index];
    if (value === undefined || /^--?[a-z][\w-]*(=|$)/.test(value))
      throw new UsageError(`${flag} needs a value.`);
  }
}

function flagName(name: string): string {
  return `--${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
}
