import { type Property, type ToolDefinition, type ToolName, TOOLS } from './definitions';
import { Mistake, quoted } from './toolInputError';

interface Types {
  string: string;
  integer: number;
  array: readonly string[];
}

type Properties<N extends ToolName> = (typeof TOOLS)[N]['properties'];
type Needed<N extends ToolName> = (typeof TOOLS)[N] extends { required: readonly (infer K)[] } ? K : never;
type Values<P> = { readonly [K in keyof P]: P[K] extends Property ? Types[P[K]['type']] : never };

export type Arguments<N extends ToolName> = Partial<Values<Properties<N>>> &
  Pick<Values<Properties<N>>, Needed<N> & keyof Properties<N>>;

export type Call = { [N in ToolName]: { readonly name: N } & Arguments<N> }[ToolName];

/** Checks a call against its tool's definition. Throws `Mistake`. */
export function parseCall(name: string, input: unknown, offered: readonly ToolName[]): Call {
  const tool = offered.find((candidate) => candidate === name);
  if (!tool) throw new Mistake(`There is no tool ${quoted(name)}. Use one of: ${offered.join(', ')}.`);
  const { properties, required = [] }: ToolDefinition = TOOLS[tool];
  const usage = `${tool} takes a JSON object with: ${Object.keys(properties).join(', ')}.`;
  const given = input ?? {};
  if (typeof given !== 'object' || Array.isArray(given)) throw new Mistake(usage);

  const values: Record<string, unknown> = {};
  for (const [key, value] of Object.entries(given)) {
    const property = Object.hasOwn(properties, key) ? properties[key] : undefined;
    if (!property) throw new Mistake(`Unknown argument ${quoted(key)}. ${usage}`);
    // Models fill in the arguments that they do not mean.
    if (value === null || value === undefined || (typeof value === 'string' && !value.trim())) continue;
    values[key] = checked(key, value, property);
  }
  const missing = required.find((key) => !(key in values));
  if (missing) throw new Mistake(`${missing} is required. ${usage}`);
  return { ...values, name: tool } as Call;
}

/** Small models quote numbers and forget brackets; what they mean is plain. */
function checked(key: string, value: unknown, { type }: Property): unknown {
  switch (type) {
    case 'string':
      if (typeof value === 'string') return value;
      throw new Mistake(`${key} must be a string.`);
    case 'integer': {
      const number = typeof value === 'string' ? Number(value) : value;
      const least = key === 'offset' ? 0 : 1;
      if (typeof number === 'number' && Number.isSafeInteger(number) && number >= least) return number;
      throw new Mistake(`${key} must be a whole number, ${least} or more.`);
    }
    case 'array': {
      const list = [value].flat();
      if (list.every((entry) => typeof entry === 'string')) return list;
      throw new Mistake(`${key} must be a list of strings.`);
    }
  }
}
