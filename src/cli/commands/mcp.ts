import type { Command } from 'commander';
import { existsSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, resolve } from 'node:path';
import { tokenizerOf } from '../../engine/budget/model';
import { DEFAULT_SETTINGS, TOOL_OPTIONS } from '../../engine/model/options';
import { DEFAULT_SKIP_RULES } from '../../engine/model/skipRules';
import { EMPTY_SELECTION } from '../../engine/selection/selection';
import { AGENT_TOOLS } from '../../engine/tools/definitions';
import { LocalPacker } from '../../node/packer/localPacker';
import { DISK, uriOfPath } from '../../node/platform/disk';
import type { ToolRequest } from '../../node/tools/accessScope';
import { describeIdleExcludes, excludePatterns } from '../excludes';
import { addFlags, flagsFor, type FlagValues, parseOptions, UsageError } from '../flags';
import { CACHE_FLAG, MODEL_FLAG, modelNamed } from '../inputs';
import { tell } from '../output';
import type * as Server from './mcpServer';

const FLAGS = {
  ...MODEL_FLAG,
  ...CACHE_FLAG,
  '--exclude <pattern>...': 'Also hide this from the tools, in .gitignore syntax.',
};

/** Clients limit the size of one result, so a large pack comes in pages. */
const MAX_PAGE_TOKENS = 20_000;

export function addMcpCommand(program: Command): void {
  const command = program
    .command('mcp')
    .description('Serve read-only tools to an agent over stdio.')
    .argument('[folder]', 'The folder that the tools may read.', '.')
    .action(mcp);
  addFlags(command, { ...FLAGS, ...flagsFor(TOOL_OPTIONS) });
}

async function mcp(given: string, values: FlagValues<typeof FLAGS>): Promise<void> {
  const folder = resolve(given);
  if (!existsSync(folder) || !statSync(folder).isDirectory())
    throw new UsageError(`No such folder: ${JSON.stringify(given)}.`);

  const excluded = (values.exclude ?? []).flatMap((pattern) => excludePatterns(pattern, uriOfPath(folder)));
  const request: Omit<ToolRequest, 'call'> = {
    selection: EMPTY_SELECTION,
    workspace: {
      roots: [{ uri: uriOfPath(folder), name: basename(folder) }],
      trusted: true,
      unsaved: {},
      usesCache: values.cache,
    },
    skipRules: { ...DEFAULT_SKIP_RULES, exclude: [...DEFAULT_SKIP_RULES.exclude, ...excluded] },
    settings: { ...DEFAULT_SETTINGS, tokenizer: tokenizerOf(modelNamed(values.model)) },
    offered: AGENT_TOOLS,
    caps: parseOptions(TOOL_OPTIONS, values),
    ceiling: { tokens: MAX_PAGE_TOKENS },
  };
  tell(await describeIdleExcludes(values.exclude, request, { skipped: [] }, true));
  const packer = new LocalPacker({ fileSystem: DISK, assets: __dirname });
  // A bundle of its own, so that no other command waits for the SDK to load.
  const { serve } = createRequire(__filename)('./mcp.js') as typeof Server;
  await serve((call, signal) => packer.runTool({ ...request, call }, { signal }));
}
