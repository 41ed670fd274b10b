import { Client as CurrentClient } from '@modelcontextprotocol/client';
import { StdioClientTransport as CurrentTransport } from '@modelcontextprotocol/client/stdio';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { AGENT_TOOLS, listingOf } from '../../src/engine/tools/definitions';
import { folderWith, repositoryWith } from '../support/folders';
import { cli, CLI, DIST } from '../support/product';

async function connect(...args: string[]) {
  const client = new Client({ name: 'test', version: '1' });
  onTestFinished(() => client.close());
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp', ...args] }));
  return client;
}

const answer = (text: string, isError = false) => ({
  content: [{ type: 'text', text: expect.stringContaining(text) }],
  isError,
});

test('a client lists the tools and calls each', async () => {
  const client = await connect(repositoryWith({ 'src/a.ts': 'export function greet() {\n  return 1;\n}\n' }));
  const { tools } = await client.listTools();
  expect(tools).toMatchObject(
    AGENT_TOOLS.map((name) => ({ ...listingOf(name), annotations: { readOnlyHint: true } })),
  );

  const calls = [
    ['search', { query: 'greet' }, 'src/a.ts:1 (1-3)'],
    ['outline', { path: 'src/a.ts' }, '1-3 export function greet()'],
    ['read', { path: 'src/a.ts', symbol: 'greet' }, '2|  return 1;'],
    ['diff', undefined, 'src/a.ts (added)'],
    ['pack', { task: 'greet', budget: 500 }, '  return 1;'],
  ] as const;
  const results = await Promise.all(
    calls.map(([name, input]) => client.callTool({ name, arguments: input })),
  );
  expect(results).toEqual(calls.map(([, , text]) => answer(text)));
  expect(await client.callTool({ name: 'read', arguments: { path: '../a' } })).toEqual(
    answer('outside the workspace', true),
  );
});

test.each([
  [{ pin: '2026-07-28' }, 'modern'],
  ['auto', 'modern'],
  ['legacy', 'legacy'],
] as const)('a client of the current SDK that negotiates by %j is served', async (mode, era) => {
  const client = new CurrentClient({ name: 'test', version: '1' }, { versionNegotiation: { mode } });
  onTestFinished(() => client.close());
  const args = [CLI, 'mcp', folderWith({ 'a.py': 'def greet():\n    return 1\n' })];
  await client.connect(new CurrentTransport({ command: process.execPath, args }));
  expect(client.getProtocolEra()).toBe(era);
  expect((await client.listTools()).tools).toMatchObject(AGENT_TOOLS.map(listingOf));
  expect(await client.callTool({ name: 'read', arguments: { symbol: 'greet' } })).toMatchObject(
    answer('2|    return 1'),
  );
  expect(await client.callTool({ name: 'read', arguments: {} })).toMatchObject(answer('is required', true));
});

test.each(['2024-11-05', '2025-03-26', '2025-06-18', '2025-11-25'])(
  'revision %s is served, and a call is answered though the input has ended',
  (protocolVersion) => {
    const clientInfo = { name: 'test', version: '1' };
    const input = [
      { id: 1, method: 'initialize', params: { protocolVersion, capabilities: {}, clientInfo } },
      { method: 'notifications/initialized' },
      { id: 2, method: 'tools/call', params: { name: 'read', arguments: { path: 'a.txt' } } },
    ].map((message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
    const { code, out } = cli(repositoryWith({ 'a.txt': 'alpha\n' }), ['mcp'], { input: input.join('') });
    const results = out
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).result);
    expect([code, ...results]).toMatchObject([0, { protocolVersion }, answer('1|alpha')]);
  },
);

test('flags set the caps and keep files out', async () => {
  const root = folderWith({ 'a.txt': 'hit\n'.repeat(30), 'b.txt': 'hit\n' });
  const client = await connect(root, '--max-lines', '10', '--exclude', 'b.*');
  expect(await client.callTool({ name: 'search', arguments: { query: 'hit' } })).toEqual(
    answer('[22 more lines.'),
  );
});

test('it ends with its input, and refuses wrong usage', () => {
  const root = folderWith({ 'a.txt': 'a' });
  expect(cli(root, ['mcp'], { input: '' })).toEqual({ code: 0, out: '', err: '' });
  for (const args of [['nope'], ['a.txt'], ['a.txt/b'], ['.', '.'], ['--max-lines', '2']]) {
    expect(cli(root, ['mcp', ...args])).toMatchObject({ code: 2, out: '' });
  }
});

test('the SDK and the full zod, unlike zod/mini, are in no bundle that packing or the extension loads', () => {
  const holdsThem = (bundle: string) =>
    JSON.parse(readFileSync(join(DIST, `${bundle}.js.map`), 'utf8')).sources.some((source: string) =>
      /node_modules\/(zod\/(v3|v4\/classic)|@modelcontextprotocol)\//.test(source),
    );
  expect(['cli', 'extension', 'worker', 'mcp'].filter(holdsThem)).toEqual(['mcp']);
});
