import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { runGit } from '../../support/files';
import {
  code,
  configure,
  copied,
  onTestFinished,
  outsideFolder,
  root,
  run,
  startEachTestAfresh,
  uri,
  write,
} from './support/contextFit';

const pathOf = (name: string) => vscode.workspace.asRelativePath(uri(name), false);
const namesIn = (pack: string) => Array.from(pack.matchAll(/<file path="(.*)">/g), ([, name]) => name);
const git = (...args: string[]) => runGit(root.fsPath, ...args);

async function answered(answer: string) {
  await vscode.env.clipboard.writeText(answer);
  await run('copyRequestedRanges');
  return vscode.env.clipboard.readText();
}

describe('Copy Requested Ranges', () => {
  startEachTestAfresh();

  it('copies just what was asked for, fitted and redacted, and leaves the selection alone', async () => {
    const password = ['hunter', '2Xk9fQ7zLm'].join('');
    write({
      'a.js': code(3_000),
      'b.js': code(3_000),
      'db.txt': `postgres://app:${password}@db.internal/app\n`,
    });
    await configure('budget.tokens', 2_000);
    await run('add', uri('a.js'));
    await run('setTask', 'Why so slow?');
    const before = await copied();

    const pack = await answered(
      `Please send:\n- \`${pathOf('a.js')}:2001-2002,2500-2500\`\n- ${pathOf('db.txt')}`,
    );
    assert.deepEqual(pack.match(/value\d+ =/g), ['value2000 =', 'value2001 =', 'value2499 =']);
    assert.ok(pack.includes('postgres://app:') && !pack.includes(password) && !pack.includes('Why so slow?'));
    const whole = await answered(pathOf('b.js'));
    assert.ok(whole.includes('value0 =') && whole.length < 10_000);
    assert.equal(await copied(), before);
  });

  it('reads an answer in prose, and leaves its own output on the clipboard', async () => {
    write({ 'a.js': code(3_000), 'b.js': code(3_000) });
    await run('add', uri());
    const pack = await answered(
      `The problem is not in \`${pathOf('a.js')}\`. From \`${pathOf('b.js')}\`, please send:\n- Lines 1,201–1,202 (the header)\n- L2500-L2500`,
    );
    assert.deepEqual(namesIn(pack), [pathOf('b.js')]);
    assert.deepEqual(pack.match(/value\d+ =/g), ['value1200 =', 'value1201 =', 'value2499 =']);
    assert.equal(await answered(pack), pack);
  });

  it('takes a bare name for the one such file in the pack', async () => {
    write({ 'api/same.js': 'api\n', 'web/same.js': 'web\n' });
    const answer = 'Please send lines 1-1 of same.js.';
    await run('add', uri('web'));
    assert.deepEqual(namesIn(await answered(answer)), [pathOf('web/same.js')]);
    await run('add', uri('api'));
    assert.equal(await answered(answer), answer);
  });

  it('hands out nothing that is removed, ignored, outside or past the end', async () => {
    write({
      'a.js': 'a',
      'removed.js': 'r',
      'lib/removed.js': 'l',
      'ignored.js': 'i',
      '.gitignore': 'ignored.js',
    });
    await run('add', uri());
    await run('remove', uri('removed.js'));
    for (const answer of [
      pathOf('removed.js'),
      pathOf('ignored.js'),
      '../tests.code-workspace',
      `${pathOf('a.js')}:50-60`,
    ]) {
      assert.equal(await answered(answer), answer);
    }
  });

  it('knows each name that the pack gave', async () => {
    const outside = outsideFolder({ 'one/a.txt': 'first outside', 'two/a.txt': 'second outside' });
    write({ 'x.txt': 'new x\n', 'y.txt': 'new y\n' });
    onTestFinished(() => {
      git('read-tree', '--empty');
      git('update-ref', '-d', 'HEAD');
      rmSync(path.join(root.fsPath, '.vscode/context-fit.json'), { force: true });
    });
    git('commit', '--allow-empty', '-m', 'Start');
    git('add', uri().fsPath);
    await run('addDiff', { folder: `${root}`, of: 'staged' });
    await run('saveSet', 'staged');
    await run('clear');
    await run('addSet', 'staged');
    await run('addClipboardText', 'log one\nlog two\n');
    for (const name of ['one', 'two']) await run('add', vscode.Uri.file(path.join(outside, name, 'a.txt')));
    const names = namesIn(await copied());
    assert.equal(names.length, 5, names.join());
    for (const name of names) assert.deepEqual(namesIn(await answered(`- ${name}:1-9`)), [name]);
    assert.match(await answered('(external)-2/a.txt'), /second outside/);
  });
});
