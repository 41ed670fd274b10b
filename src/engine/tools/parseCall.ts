import type * as z from 'zod/mini';
import { firstIssue } from '../model/validation';
import { type ToolName, TOOLS } from './definitions';
import { ToolInputError, quoted } from './toolInputError';

export type Arguments<Name extends ToolName> = Readonly<z.output<(typeof TOOLS)[Name]['input']>>;

export type Call = { [Name in ToolName]: { readonly name: Name } & Arguments<Name> }[ToolName];

/** Checks a call against its tool's definition. Throws `ToolInputError`. */
export function parseCall(name: string, input: unknown, offered: readonly ToolName[]): Call {
  const tool = offered.find((candidate) => candidate === name);
  if (!tool) throw new ToolInputError(`There is no tool ${quoted(name)}. Use one of: ${offered.join(', ')}.`);
  const schema = TOOLS[tool].input;
  const { data, error } = schema.safeParse(withoutBlanks(input ?? {}), { reportInput: true });
  if (!error) return { ...data, name: tool } as Call;

  const usage = `${tool} takes a JSON object with: ${Object.keys(schema.shape).join(', ')}.`;
  const issue = firstIssue(error);
  const [key] = issue.path;
  if (issue.code === 'unrecognized_keys')
    throw new ToolInputError(`Unknown argument ${quoted(issue.keys[0] ?? '')}. ${usage}`);
  if (typeof key !== 'string') throw new ToolInputError(usage);
  throw new ToolInputError(
    issue.input === undefined && issue.path.length === 1
      ? `${key} is required. ${usage}`
      : `${key} ${issue.message}.`,
  );
}

/** Models fill in null or "" for the arguments that they do not mean to give. */
function withoutBlanks(input: unknown): unknown {
  if (typeof input !== 'object' || input === null || Array.isArray(input)) return input;
  const isBlank = (value: unknown): boolean => value === null || (typeof value === 'string' && !value.trim());
  return Object.fromEntries(
    Object.entries(input).map(([key, value]) => [key, isBlank(value) ? undefined : value]),
  );
}
