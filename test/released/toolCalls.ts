// Shared by the tests over MCP and in the editor, so it imports neither Vitest nor `vscode`.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { writeFiles } from '../support/files';

const CART = 'export function subtotal() {\n  return 1;\n}\n\nexport function discount() {\n  return 2;\n}\n';
const steps = (from: number) => Array.from({ length: 300 }, (_, n) => `// step ${from + n}\n`).join('');

/** Makes `folder` the repository that the calls below are about. */
export function createToolRepository(folder: string) {
  const config = ['user.name=Test', 'user.email=test@example.com', 'commit.gpgsign=false'];
  const git = (...args: string[]) =>
    execFileSync('git', [...config.flatMap((setting) => ['-c', setting]), ...args], {
      cwd: folder,
      stdio: 'pipe',
    });
  git('init');
  for (const version of ['first', 'second']) {
    writeFiles(folder, {
      'src/cart.ts': CART,
      'src/long.ts': `${steps(1)}function refund() {\n  return 'in full';\n}\n${steps(301)}`,
      'docs/cart.md': '# Prices\n\nThe discount comes last.\n',
      'version.txt': `${version}\n`,
    });
    git('add', '.');
    git('commit', '--message', version);
  }
  writeFiles(folder, { 'version.txt': 'third\n' });
}

/** By tool and argument: an input, and what its result matches only thanks to that argument. */
function callsIn(folder: string) {
  const [cart, long, version] = ['src/cart.ts', 'src/long.ts', 'version.txt'].map((path) => folder + path);
  return {
    search: {
      query: [{ query: 'subtotal' }, /src\/cart\.ts:1\b/],
      path: [{ query: 'discount', path: `${folder}docs` }, /^(?![^]*cart\.ts)[^]*cart\.md:3\b/],
      offset: [{ query: 'subtotal', offset: folder.length + 4 }, /^cart\.ts:1\b/],
    },
    outline: {
      path: [{ path: cart }, /5-7 export function discount/],
      offset: [{ path: cart, offset: folder.length + 4 }, /^cart\.ts/],
    },
    read: {
      path: [{ path: cart }, /^1\|export function subtotal/m],
      startLine: [{ path: cart, startLine: 5 }, /^.*\n5\|/],
      endLine: [{ path: cart, endLine: 2 }, /\n2\|.*$/],
      symbol: [{ path: cart, symbol: 'discount' }, /^.*\n5\|.*\n6\|.*\n7\|}$/],
      budget: [{ path: long, budget: 100 }, /startLine=\d\d?\b/],
      offset: [{ path: cart, offset: 7 }, /^1\|function subtotal/m],
    },
    diff: {
      path: [{ path: version }, /-second\n\+third/],
      ref: [{ path: version, ref: 'HEAD~1' }, /-first\n\+third/],
      offset: [{ path: version, offset: folder.length + 8 }, /^txt \(modified/],
    },
    pack: {
      paths: [{ paths: [cart] }, /^(?![^]*cart\.md)[^]*return 2;/],
      task: [{ paths: [long], budget: 500, task: 'Fix step 450' }, /step 450\n/],
      budget: [{ paths: [long], budget: 500 }, /^[^]{500,2500}$/],
      offset: [{ paths: [cart], offset: 1 }, /^map>/],
    },
  };
}

/** `folder` is the repository's path in the workspace, ending in a slash, or '' if it is the workspace. */
export async function assertArgumentsAreUsed(
  tool: string,
  names: string[],
  call: (input: object) => Promise<string>,
  folder = '',
) {
  for (const name of names) {
    const [input, effect] = callsIn(folder)[tool][name];
    assert.match(await call(input), effect);
    const others = Object.fromEntries(Object.entries(input).filter(([key]) => key !== name));
    assert.doesNotMatch(await call(others), effect);
  }
}
