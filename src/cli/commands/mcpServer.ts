import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { displayName, name, version } from '../../../package.json';
import { AGENT_TOOLS, listingOf, TOOLS } from '../../engine/tools/definitions';
import { describeBytes, MAX_MESSAGE_BYTES } from '../../node/platform/limits';
import type { ToolRequest } from '../../node/tools/accessScope';
import type { ToolResult } from '../../node/tools/runTool';

/** Serves the tools on standard input and output, until the input ends. Rejects at a message over the limit. */
export async function serve(
  run: (call: ToolRequest['call'], signal: AbortSignal) => Promise<ToolResult>,
): Promise<void> {
  // The SDK's low-level server lists our JSON schemas as they are, and leaves validation to `parseCall`.
  const { server } = new McpServer({ name, title: displayName, version }, { capabilities: { tools: {} } });
  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: AGENT_TOOLS.map((tool) => ({
      ...listingOf(tool),
      title: TOOLS[tool].title,
      annotations: { readOnlyHint: true, openWorldHint: false },
    })),
  }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal }) => {
    const { text, isError } = await run({ name: params.name, input: params.arguments }, signal);
    return { content: [{ type: 'text', text }], isError };
  });
  // The transport closes for no other cause. The message's id is unread, so no reply could reach its sender.
  const closed = new Promise<void>((resolve) => (server.onclose = resolve));
  await server.connect(
    new StdioServerTransport(process.stdin, process.stdout, { maxBufferSize: MAX_MESSAGE_BYTES }),
  );
  await closed;
  process.stdin.destroy();
  throw new Error(
    `A message from the client is over the limit of ${describeBytes(MAX_MESSAGE_BYTES)}. The server has stopped.`,
  );
}
