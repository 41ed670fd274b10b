import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, onTestFinished, test } from 'vitest';
import { folderWith } from '../support/folders';
import { CLI } from '../support/product';
import released from './0.1.0/surface.json';
import { expectToAccept } from './schema';
import { numbered } from './shop';
import { assertArgumentsAreUsed, createToolRepository } from './toolCalls';

async function connect(cwd: string, ...args: string[]) {
  const client = new Client({ name: 'test', version: '1' });
  onTestFinished(() => client.close());
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp', ...args], cwd }),
  );
  const call = async (name: string, input): Promise<string> =>
    (await client.callTool({ name, arguments: input })).content[0].text;
  return { client, call };
}

test('mcp FOLDER lists every released tool, and uses each argument', async () => {
  const root = folderWith();
  createToolRepository(root);
  const { client, call } = await connect(folderWith(), root);
  const { tools } = await client.listTools();
  for (const [name, schema] of Object.entries(released.mcpTools)) {
    expectToAccept(tools.find((tool) => tool.name === name)?.inputSchema, schema, name);
    await assertArgumentsAreUsed(name, Object.keys(schema.properties), (input) => call(name, input));
  }
});

const FILES = { 'a.txt': numbered('hit', 80), 'b.txt': 'other\n', 'c.txt': 'other\n', 'd.txt': 'other\n' };

async function result(flags: string[], tool: string, input: object) {
  return (await connect(folderWith(FILES), ...flags)).call(tool, input);
}

const CHECKS = {
  async '--model'() {
    const page = (model: string) => result(['--model', model], 'read', { path: 'a.txt', budget: 200 });
    expect((await page('claude-opus-4-8')).length).toBeLessThan((await page('gpt-4o')).length);
  },
  async '--exclude'() {
    const found = await result(['--exclude', 'b.*', '--exclude', 'c.*'], 'search', { query: 'other' });
    expect(found.match(/^\w\.txt/gm)).toEqual(['d.txt']);
  },
  async '--max-lines'() {
    expect((await result(['--max-lines', '10'], 'search', { query: 'hit' })).split('\n')).toHaveLength(10);
  },
  async '--max-characters'() {
    const { length } = await result(['--max-characters', '500'], 'search', { query: 'hit' });
    expect(length).toBeLessThanOrEqual(500);
    expect(length).toBeGreaterThan(400);
  },
};

test.each(Object.keys(released.cli.commands.mcp))('mcp %s', (flag) => CHECKS[flag]());
