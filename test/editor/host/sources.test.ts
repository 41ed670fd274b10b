import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import {
  code,
  copied,
  eventually,
  extension,
  onTestFinished,
  run,
  shown,
  startEachTestAfresh,
  uri,
  write,
} from './support/contextFit';

/** By their names in the test's folder, or in the pack if they are no files. */
async function untilSelected(expected: string[]) {
  await eventually(() => {
    const names = Object.keys(shown()).map((name) =>
      decodeURIComponent(name.replace(/^context-fit-item:\/(.*)/, '($1)')),
    );
    assert.deepEqual(names.sort(), expected.toSorted());
  });
}

const pathOf = (name: string) => vscode.workspace.asRelativePath(uri(name), false);

describe('Add Files by Pattern', () => {
  startEachTestAfresh();

  it('adds what matches, but nothing ignored', async () => {
    write({
      'a.ts': 'a',
      'b/c.js': 'c',
      'a.test.ts': 't',
      'd.md': 'd',
      'built.js': 'b',
      '.gitignore': 'built.js',
    });
    for (const bad of [7, ['['], '*.none']) await run('addGlob', bad);
    await run('addGlob', `${pathOf('.')}/**/*.{ts,js}, !*.test.ts`);
    await untilSelected(['a.ts', 'b/c.js']);
  });

  it('picks whole folders when thousands of files match', async () => {
    const many = Array.from({ length: 2_000 }, (_, index) => `all/${index % 40}/${index}.ts`);
    write(Object.fromEntries([...many, 'some/a.ts', 'some/b.md'].map((name) => [name, name])));
    await run('addGlob', `${pathOf('.')}/**/*.ts`);
    await eventually(() => {
      const { fit } = extension.exports.live.status;
      assert.deepEqual(Object.keys(fit?.request.selection ?? {}), [`${uri('all')}`, `${uri('some/a.ts')}`]);
      assert.equal(fit?.report.files.length, 2_001);
    });
  });

  it('picks no whole folder around an earlier pick', async () => {
    const many = Array.from({ length: 2_002 }, (_, index) => `all/${index % 2}/${index}.ts`);
    write(Object.fromEntries(many.map((name) => [name, name])));
    await run('addGlob', `${pathOf('all')}/0/0.ts`);
    await run('addGlob', `${pathOf('all')}/**/*.ts`);
    await eventually(() => {
      const picks = Object.keys(extension.exports.live.status.fit?.request.selection ?? {});
      assert.equal(picks.length, 1_002);
      assert.ok(picks.includes(`${uri('all/1')}`));
    });
  });
});

describe('The clipboard as a source', () => {
  startEachTestAfresh();

  it("brings a trace's files, the trace and the bug prompt, and keeps the frame of a file that is cut", async () => {
    write({ 'big.js': code(4_000), 'layer.js': 'x' });
    await vscode.workspace.getConfiguration('contextFit').update('budget.tokens', 3_000, true);
    await vscode.env.clipboard.writeText(
      `TypeError: no\n    at go (/app/${pathOf('big.js')}:2501:7)\n    at /app/node_modules/x/layer.js:1:1\n`,
    );
    await run('addClipboardPaths');
    await untilSelected(['big.js', '(Stack trace)']);
    const pack = await copied();
    assert.match(pack, /^<instructions>/);
    assert.match(pack, /TypeError: no/);
    assert.match(pack, /const value2500 = /);
  });

  it("brings just the files and lines of a model's list", async () => {
    write({ 'a.js': code(9), 'b.js': 'whole b' });
    await run('addClipboardPaths', `I need:\n- \`${pathOf('a.js')}:2-3\`\n- ${pathOf('b.js')}`);
    await untilSelected(['a.js', 'b.js']);
    const pack = await copied();
    assert.deepEqual(pack.match(/const value\d|whole b|<instructions>/g), [
      'const value1',
      'const value2',
      'whole b',
    ]);
  });

  it('adds each text as a plain log of its own, but none that is empty or too large to store', async () => {
    for (const text of ['\x1b[31mFAIL\x1b[0m one\n10%\r100%', 'two', 'two', ' ', 'x '.repeat(500_001)]) {
      await run('addClipboardText', text);
    }
    await untilSelected(['(Clipboard)', '(Clipboard 2)']);
    assert.match(await copied(), /"\(Clipboard\)">\nFAIL one\n100%\n/);
  });
});

describe('Add Problems', () => {
  startEachTestAfresh();

  it('lists those of the selected files, and keeps up with them', async () => {
    write({ 'a.txt': 'a', 'ignored.txt': 'i', 'removed.txt': 'r', '.gitignore': 'ignored.txt' });
    const problems = vscode.languages.createDiagnosticCollection();
    const at = (line: number, message: string, severity: number) =>
      new vscode.Diagnostic(new vscode.Range(line, 2, line, 3), message, severity);
    onTestFinished(() => problems.dispose());
    problems.set(uri('a.txt'), [at(0, 'Unused', 1), at(4, 'Two\n  lines', 0), at(1, 'A hint', 3)]);
    for (const name of ['ignored.txt', 'removed.txt']) problems.set(uri(name), [at(0, 'Other', 0)]);
    await run('add', uri());
    await run('remove', uri('removed.txt'));
    await run('addProblems');
    const list = `${pathOf('a.txt')}:5:3 error Two lines\n${pathOf('a.txt')}:1:3 warning Unused\n`;
    assert.ok((await copied()).includes(`"(Problems)">\n${list}</file>`));
    await run('copyRequestedRanges', '(Problems):2-5');
    assert.deepEqual((await vscode.env.clipboard.readText()).match(/Two lines|Unused|Other/g), ['Unused']);

    const tokens = () => shown()['context-fit-item:/Problems'];
    await eventually(() => assert.ok(tokens() > 20 && !extension.exports.live.status.counting));
    problems.clear();
    const counted = () => extension.exports.live.status.fit?.request.workspace.unsaved;
    await eventually(() => assert.equal(counted()?.['context-fit-item:/Problems'], ''));
    assert.match(await copied(), /lists none now, but it may check only open files/);
  });
});

describe('Imports and users', () => {
  startEachTestAfresh();

  const PROJECT = {
    'tsconfig.json': '{}',
    'main.ts':
      "import {\n  add,\n} from './lib';\nimport './setup';\nimport { dep } from 'dep';\nadd(dep);\n",
    'lib/index.ts': "export * from './add';\n",
    'lib/add.ts': 'export function add(a: number) {\n  return a;\n}\nexport default 7;\n',
    'seven.ts': "import seven from './lib/add';\nconsole.log(seven);\n",
    'setup.ts': 'export {};\n',
    'other.ts': 'export const add = 1;\n',
    'node_modules/dep/index.d.ts': 'export const dep: number;\n',
  };

  it("adds a row's users, though TypeScript has yet to start", async () => {
    write(PROJECT);
    await run('addUsers', { kind: 'file', uri: `${uri('lib/add.ts')}` });
    await untilSelected(['main.ts', 'seven.ts']);
  });

  it("adds the active file's imports, without its dependencies", async () => {
    write(PROJECT);
    await vscode.window.showTextDocument(uri('main.ts'));
    await run('addImports');
    await untilSelected(['lib/add.ts', 'lib/index.ts', 'setup.ts']);
  });

  it("follows a document's links", async () => {
    write({
      'a.md': '# A\n\nSee [b](b.md#top) and [the web](https://example.com/c.md).\n',
      'b.md': '# B\n',
      'c.md': 'c',
    });
    await run('addImports', uri('a.md'));
    await untilSelected(['b.md']);
  });
});

describe('Add Related Code', () => {
  startEachTestAfresh();

  it('adds lines of other files without a language service, as the editor has them', async () => {
    write({
      'cart.py': 'from tax import tax_rate\n\n\ndef cart_total():\n    return tax_rate()\n',
      'tax.py': 'def other_duty():\n    return 1\n\n\ndef tax_rate():\n    return 19\n',
      'test_cart.py': 'from cart import cart_total\n\n\ndef test_total():\n    assert cart_total()\n',
      'unrelated.py': 'x = 1\n',
    });
    const editor = await vscode.window.showTextDocument(uri('tax.py'));
    onTestFinished(() => vscode.commands.executeCommand('workbench.action.revertAndCloseActiveEditor'));
    await editor.edit((edit) => edit.insert(new vscode.Position(0, 0), 'import os\nimport re\nimport sys\n'));
    await run('add', uri('cart.py'));
    await run('addRelated');
    await untilSelected(['cart.py', 'tax.py', 'test_cart.py']);
    const pack = await copied();
    assert.ok(pack.includes('[lines 1-7 omitted]\ndef tax_rate():\n    return 19\n'), pack);
  });
});
