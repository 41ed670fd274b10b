import { existsSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, resolve } from 'node:path';
import { tokenizerOf } from '../engine/budget/model';
import { DEFAULT_SETTINGS } from '../engine/model/options';
import { DEFAULT_SKIP_RULES } from '../engine/model/skipRules';
import { EMPTY_SELECTION } from '../engine/selection/selection';
import { AGENT_TOOLS } from '../engine/tools/definitions';
import { type Caps, DEFAULT_CAPS, LEAST_CAPS } from '../engine/tools/page';
import { LocalPacker } from '../node/packer/localPacker';
import { DISK, uriOfPath } from '../node/platform/disk';
import type { ToolRequest } from '../node/tools/scope';
import { wrongUsage } from './failure';
import { parseFlags } from './flags';
import { INPUT_FLAGS } from './inputs';
import type * as Server from './mcpServer';
import { modelNamed } from './pipeline';

const FLAGS = {
  model: { type: 'string' },
  exclude: INPUT_FLAGS.exclude,
  'max-lines': { type: 'string' },
  'max-characters': { type: 'string' },
} as const;

/** Clients limit the size of one result, so a large pack comes in pages. */
const MOST_PAGE_TOKENS = 20_000;

export async function mcp(args: readonly string[]): Promise<void> {
  const { values, positionals } = parseFlags(args, FLAGS);
  const [given = '.', extra] = positionals;
  if (extra !== undefined) throw wrongUsage(`"mcp" takes one folder, but also got ${JSON.stringify(extra)}.`);
  const folder = resolve(given);
  if (!existsSync(folder) || !statSync(folder).isDirectory())
    throw wrongUsage(`No such folder: ${JSON.stringify(given)}.`);

  const request: Omit<ToolRequest, 'call'> = {
    selection: EMPTY_SELECTION,
    workspace: { roots: [{ uri: uriOfPath(folder), name: basename(folder) }], trusted: true, unsaved: {} },
    skipRules: { ...DEFAULT_SKIP_RULES, exclude: [...DEFAULT_SKIP_RULES.exclude, ...(values.exclude ?? [])] },
    settings: { ...DEFAULT_SETTINGS, tokenizer: tokenizerOf(modelNamed(values.model)) },
    offered: AGENT_TOOLS,
    caps: {
      maxLines: cap('--max-lines', values['max-lines'], 'maxLines'),
      maxCharacters: cap('--max-characters', values['max-characters'], 'maxCharacters'),
    },
    ceiling: { tokens: MOST_PAGE_TOKENS },
  };
  const packer = new LocalPacker({ fileSystem: DISK, assets: __dirname });
  // A bundle of its own, so that no other command waits for the SDK to load.
  const { serve } = createRequire(__filename)('./mcp.js') as typeof Server;
  await serve((call, signal) => packer.runTool({ ...request, call }, { signal }));
}

function cap(flag: string, value: string | undefined, name: keyof Caps): number {
  const number = Number(value ?? DEFAULT_CAPS[name]);
  if (Number.isSafeInteger(number) && number >= LEAST_CAPS[name]) return number;
  throw wrongUsage(
    `${flag} must be a whole number, ${LEAST_CAPS[name]} or more, not ${JSON.stringify(value)}.`,
  );
}
