import { defaultOf, readOptions, TOOL_OPTIONS } from '../../../src/engine/model/options';
import { AGENT_TOOLS } from '../../../src/engine/tools/definitions';
import type { ToolRequest } from '../../../src/node/tools/accessScope';
import { localPacker, requestFor } from '../../support/product';

/** Calls tools in `root`, with nothing picked. A mistake's text starts with "! ". */
export function toolsIn(root: string, overrides: Partial<ToolRequest> = {}) {
  const packer = localPacker();
  const request = {
    ...requestFor(root, { picks: [] }),
    offered: AGENT_TOOLS,
    caps: readOptions(TOOL_OPTIONS, defaultOf),
    ceiling: { tokens: 20_000 },
    ...overrides,
  };
  return async (name: string, input: unknown = {}) => {
    const { text, isError } = await packer.runTool({ ...request, call: { name, input } });
    return isError ? `! ${text}` : text;
  };
}
