import { execSync, spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { get_encoding } from 'tiktoken';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import manifest from '../../package.json';
import { ROOT } from '../../scripts/paths';
import { parserFrom } from '../../src/node/documents/parser';
import { SAMPLES } from '../engine/text/sections/samples';
import { createTemporaryFolder, removeFolder, writeFiles } from '../support/files';
import { item } from '../support/packs';
import { fakeGithubToken } from '../support/secrets';

const project = createTemporaryFolder();
const installed = path.join(project, 'node_modules/context-fit');

function run(command: string, cwd = project) {
  return execSync(command, { cwd, encoding: 'utf8', stdio: 'pipe' });
}

function contextFit(args: string) {
  return run(`"${path.join(project, 'node_modules/.bin/context-fit')}" ${args}`);
}

beforeAll(() => {
  const lines = Array.from({ length: 2000 }, (_, index) => `export const value${index} = ${index};\n`);
  writeFiles(project, { 'package.json': '{}', 'src/large.ts': lines.join('') });
  run(`npm pack --pack-destination "${project}"`, ROOT);
  run(`npm install --prefix . --offline --no-audit ./context-fit-${manifest.version}.tgz`);
});

afterAll(() => removeFolder(project));

test('the installed command knows its version', () => {
  expect(contextFit('--version')).toContain(manifest.version);
});

test.each([
  ['gpt-4o', 'o200k_base'],
  ['gpt-4', 'cl100k_base'],
] as const)('it fills a budget for %s outside the checkout', (model, encoding) => {
  const pack = contextFit(`pack src --model ${model} --budget 2000`);
  const tokens = get_encoding(encoding).encode_ordinary(pack).length;
  expect(pack).toContain('export const value0 = 0;');
  expect(tokens).toBeLessThanOrEqual(2000);
  expect(tokens).toBeGreaterThanOrEqual(1900);
});

test('the package holds a working grammar for every language', async () => {
  const parser = parserFrom(path.join(installed, 'dist/syntax'));
  for (const sample of SAMPLES)
    expect(await parser(item(sample.path, sample.text).document), sample.path).toBeDefined();
});

test('the installed command finds the parser when it keeps most of a file', () => {
  const args = [path.join(installed, 'dist/cli.js'), 'pack', 'src', '--budget', '12000'];
  const env = { ...process.env, NODE_DEBUG: 'module' };
  const { stderr } = spawnSync(process.execPath, args, { cwd: project, env, encoding: 'utf8' });
  expect(stderr).toMatch(/ load ".*context-fit.+dist.+syntax.+tree-sitter\.js"/);
});

test('the installed command finds the secret rules, the encoding detector and the encodings, which load on demand', () => {
  const args = [path.join(installed, 'dist/cli.js'), 'pack', '-'];
  const input = Buffer.from(`café ${fakeGithubToken()}\n`, 'latin1');
  const { stdout } = spawnSync(process.execPath, args, { cwd: project, input, encoding: 'utf8' });
  expect(stdout).toContain('café [REDACTED: GitHub token]');
});

test('the installed command serves MCP', () => {
  const args = [path.join(installed, 'dist/cli.js'), 'mcp'];
  const input = `${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/list' })}\n`;
  const { stdout } = spawnSync(process.execPath, args, { cwd: project, input, encoding: 'utf8' });
  expect(JSON.parse(stdout).result.tools).toHaveLength(5);
});

describe('the library', () => {
  const examples = [
    ...readFileSync(path.join(ROOT, 'docs/library.md'), 'utf8').matchAll(/```js\n([^]*?)\/\/ (.*)\n```/g),
  ];

  test('has an example of each function', () => expect(examples).toHaveLength(4));

  test.each(examples.map(([, code, printed]) => [printed, code]))(
    'prints what its docs say: %s',
    (printed, code) => {
      const file = code.includes('require(') ? 'example.cjs' : 'example.mjs';
      writeFiles(project, {
        'shop/src/cart.js': 'function total(price, tax) {\n  return price - tax;\n}\n',
        [`shop/${file}`]: code,
      });
      const env = { ...process.env, XDG_CACHE_HOME: path.join(project, 'cache') };
      const { stdout, stderr } = spawnSync(process.execPath, [file], {
        cwd: path.join(project, 'shop'),
        env,
        encoding: 'utf8',
      });
      expect(stdout + stderr).toBe(`${printed}\n`);
    },
  );

  test('has types, for ESM and CommonJS', () => {
    const code = `import { pack, type PackReport } from 'context-fit';
      export const report: Promise<PackReport> = pack({ budget: 1 }).then((result) => result.report);
      // @ts-expect-error
      void pack({ budget: '8k' });`;
    writeFiles(project, { 'typed.mts': code, 'typed.cts': code });
    const args = [
      path.join(ROOT, 'node_modules/typescript/bin/tsc'),
      '--noEmit',
      '--strict',
      '--module',
      'node16',
      'typed.mts',
      'typed.cts',
    ];
    expect(spawnSync(process.execPath, args, { cwd: project, encoding: 'utf8' })).toMatchObject({
      stdout: '',
      status: 0,
    });
  });
});

test('the package holds no sources and needs no other package', () => {
  const shipped = ['LICENSE', 'README.md', 'THIRD_PARTY_NOTICES.md', 'dist', 'package.json'];
  expect(readdirSync(installed).filter((name) => !shipped.includes(name))).toEqual([]);
  const packages = readdirSync(path.join(project, 'node_modules')).filter((name) => !name.startsWith('.'));
  expect(packages).toEqual(['context-fit']);
});

test('it carries the licences of bundled code and of copied data', () => {
  const licenses = readFileSync(path.join(installed, 'dist/licenses.txt'), 'utf8');
  for (const name of ['ignore', 'js-tiktoken', '@vscode/tree-sitter-wasm']) {
    expect(licenses).toMatch(
      new RegExp(`^${name} \\S+ \\(MIT\\)\n\n(.*\n){1,5} *Permission is hereby granted`, 'm'),
    );
  }
  expect(licenses).toMatch(/^chardetng-wasm \S+ \(Apache-2.0\)\n\nApache License/m);
});
