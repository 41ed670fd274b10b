import { COUNT, PERCENT } from './parseSettings';

export type CustomBudget = { readonly percent: number } | { readonly tokens: number };

const MULTIPLES: Readonly<Record<string, number>> = { k: 1_000, m: 1_000_000 };

/** Reads "40%", "32000", "32,000" or "32k". */
export function parseCustomBudget(text: string): CustomBudget | undefined {
  const plain = text.trim().replace(/(?<=\d)[, _](?=\d{3}\b)/g, '');
  const [, digits, unit = ''] = /^(\d+(?:\.\d+)?)\s*([%km]?)$/.exec(plain.toLowerCase()) ?? [];
  const number = Number(digits);
  if (unit === '%') return PERCENT.safeParse(number).success ? { percent: number } : undefined;
  // Without a unit, "32.000" is more likely a thousands separator than 32 tokens.
  if (unit === '' && digits?.includes('.')) return undefined;
  const tokens = Math.round(number * (MULTIPLES[unit] ?? 1));
  return COUNT.safeParse(tokens).success ? { tokens } : undefined;
}
