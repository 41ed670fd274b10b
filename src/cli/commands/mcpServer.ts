import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio, StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { PassThrough } from 'node:stream';
import { displayName, name, version } from '../../../package.json';
import { AGENT_TOOLS, listingOf, TOOLS } from '../../engine/tools/definitions';
import { errorCode } from '../../node/platform/fileSystem';
import { describeBytes, MAX_MESSAGE_BYTES } from '../../node/platform/limits';
import type { ToolRequest } from '../../node/tools/accessScope';
import type { ToolResult } from '../../node/tools/runTool';

type Run = (call: ToolRequest['call'], signal: AbortSignal) => Promise<ToolResult>;

/**
 * Serves the tools on standard input and output, in the revision of the protocol that the client opens with, until
 * the input ends. Rejects at a message over the limit.
 */
export async function serve(run: Run): Promise<void> {
  // The SDK drops the calls under way when its input ends, so it is not told: the process ends once they are answered.
  const input = process.stdin.pipe(new PassThrough(), { end: false });
  const transport = new StdioServerTransport(input, process.stdout, { maxBufferSize: MAX_MESSAGE_BYTES });
  let lastError: Error | undefined;
  serveStdio(() => createServer(run), { transport, onerror: (error) => (lastError = error) });
  await new Promise<void>((resolve) => {
    const { onclose } = transport;
    transport.onclose = () => {
      onclose?.();
      resolve();
    };
  });
  process.stdin.destroy();
  // The output has failed, as when the client is gone.
  if (errorCode(lastError) !== undefined) return;
  // The message's id is unread, so no reply could reach its sender.
  throw new Error(
    `A message from the client is over the limit of ${describeBytes(MAX_MESSAGE_BYTES)}. The server has stopped.`,
  );
}

function createServer(run: Run): McpServer {
  const mcp = new McpServer({ name, title: displayName, version });
  // The SDK's low-level server lists our JSON schemas as they are, and leaves validation to `parseCall`.
  const { server } = mcp;
  server.registerCapabilities({ tools: {} });
  server.setRequestHandler('tools/list', () => ({
    tools: AGENT_TOOLS.map((tool) => ({
      ...listingOf(tool),
      title: TOOLS[tool].title,
      annotations: { readOnlyHint: true, openWorldHint: false },
    })),
  }));
  server.setRequestHandler('tools/call', async ({ params }, { mcpReq }) => {
    const { text, isError } = await run({ name: params.name, input: params.arguments }, mcpReq.signal);
    return { content: [{ type: 'text', text }], isError };
  });
  return mcp;
}
