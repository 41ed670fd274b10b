import assert from 'node:assert/strict';
import path from 'node:path';
import * as vscode from 'vscode';
import { allPages } from '../../support/toolPages';
import { code, configure, root, run, startEachTestAfresh, uri, write } from './support/contextFit';

const named = (name = '.') => path.posix.relative(root.path, uri(name).path);

async function invoke(
  name: string,
  input: object,
  tokenizationOptions?: vscode.LanguageModelToolTokenizationOptions,
) {
  const options = { input, tokenizationOptions, toolInvocationToken: undefined };
  const { content } = await vscode.lm.invokeTool(`contextFit_${name}`, options);
  return (content[0] as vscode.LanguageModelTextPart).value;
}

describe('The language-model tools', () => {
  startEachTestAfresh();

  it('search, outline, read and pack the workspace', async () => {
    write({ 'a.ts': 'export function greetVisitor() {\n  return 1;\n}\n' });
    assert.ok((await invoke('search', { query: 'greetVisitor' })).includes(`\n${named('a.ts')}:1 (1-3)`));
    assert.match(await invoke('outline', { path: named('a.ts') }), /1-3 export function greetVisitor\(\)/);
    assert.match(
      await invoke('read', { path: uri('a.ts').fsPath, symbol: 'greetVisitor' }),
      /2\| {2}return 1;/,
    );
    assert.match(await invoke('pack', { paths: [named()] }), /^ {2}return 1;$/m);
    assert.match(await invoke('read', { path: 5 }), /^path must be a string/);
  });

  it('show unsaved text in a diff', async () => {
    write({ 'a.txt': 'saved\n' });
    const editor = await vscode.window.showTextDocument(uri('a.txt'));
    await editor.edit((edit) => edit.insert(new vscode.Position(0, 0), 'un'));
    assert.match(await invoke('diff', { path: named('a.txt') }), /\n\+unsaved$/);
  });

  it('read a key file only once the user has picked it', async () => {
    write({ 'a.pem': 'a certificate\n' });
    assert.match(await invoke('read', { path: named('a.pem') }), /key-file/);
    await run('add', [uri('a.pem')]);
    assert.match(await invoke('read', { path: named('a.pem') }), /1\|a certificate/);
  });

  it("keep to 8,192 characters, the caller's count and the settings", async () => {
    write({ 'large.ts': code(900) });
    const input = { path: named('large.ts'), budget: 50_000 };
    const pages = await allPages((next) => invoke('read', next), input);
    assert.ok(pages.every((page) => page.length < 8_192));
    assert.equal(pages.join('\n').match(/^\d+\|export/gm)?.length, 900);

    const countTokens = async (text: string) => text.length;
    const small = await invoke('read', input, { tokenBudget: 600, countTokens });
    assert.ok(small.length > 300 && small.length <= 600, `${small.length} characters`);

    await configure('tools.maxLines', 10);
    assert.equal((await invoke('search', { query: 'compute' })).split('\n').length, 10);
  });
});
