import assert from 'node:assert/strict';
import { get_encoding } from 'tiktoken';
import * as vscode from 'vscode';
import {
  code,
  configure,
  copied,
  eventually,
  extension,
  registerFileSystem,
  run,
  shown,
  startEachTestAfresh,
  untilShown,
  uri,
  words,
  write,
} from './support/contextFit';

describe('Copy', () => {
  startEachTestAfresh();

  it('takes the text and the task of this instant, saved or not', async () => {
    write({ 'a.txt': 'old a', 'b.txt': 'old b' });
    await run('add', uri());
    await untilShown({ 'a.txt': 2, 'b.txt': 2 });
    const editor = await vscode.window.showTextDocument(uri('b.txt'));
    await editor.edit((builder) => builder.insert(new vscode.Position(0, 0), 'unsaved '));
    await run('setTask', 'Find the bug');
    write({ 'a.txt': 'fresh from disk' });
    assert.match(await copied(), /Find the bug.*fresh from disk.*unsaved old b/s);
  });

  it('keeps a pinned file whole, within the budget', async () => {
    write({ 'a.txt': code(150), 'b.txt': code(200).replaceAll('value', 'other') });
    await configure('budget.tokens', 3000);
    await run('add', uri());
    assert.ok(!(await copied()).includes(code(150)));
    await run('pin', uri('a.txt'));
    const pack = await copied();
    assert.ok(pack.includes(code(150)));
    const tokens = get_encoding('o200k_base').encode_ordinary(pack).length;
    assert.ok(tokens <= 3000 && tokens >= 2850, `${tokens} tokens`);
  });

  it('leaves the clipboard alone when there is no pack', async () => {
    assert.equal(await copied(), 'untouched');
    write({ 'a.txt': code(900) });
    await configure('budget.tokens', 3000);
    await run('add', uri());
    await run('pin', uri());
    assert.equal(await copied(), 'untouched');
  });

  it('packs just the clicked files in one step', async () => {
    write({ 'a.txt': 'stored', 'b.txt': 'first', 'c.txt': 'second' });
    await run('add', uri('a.txt'));
    await run('setTask', 'Another matter');
    const pack = await copied(uri('b.txt'), [uri('b.txt'), uri('c.txt')]);
    assert.match(pack, /first.*second/s);
    assert.doesNotMatch(pack, /stored|Another matter/);
    assert.match(await copied(), /Another matter.*stored/s);
    assert.deepEqual(Object.keys(extension.exports.live.status.fit!.request.selection), [`${uri('a.txt')}`]);
  });

  it('has no task after Clear', async () => {
    write({ 'a.txt': 'text' });
    await run('setTask', 'Old matter');
    await run('clear');
    await run('add', uri());
    assert.match(await copied(), /^(?!.*Old matter).*text/s);
  });

  it('reads a virtual file system', async () => {
    const texts = { '/dir/a.txt': words(4) };
    await registerFileSystem('memory', {
      stat({ path }) {
        if (path !== '/dir' && !(path in texts)) throw vscode.FileSystemError.FileNotFound(path);
        return {
          type: path in texts ? vscode.FileType.File : vscode.FileType.Directory,
          ctime: 0,
          mtime: 0,
          size: 20,
        };
      },
      readDirectory: () => [['a.txt', vscode.FileType.File]],
      readFile({ path }) {
        if (!(path in texts)) throw vscode.FileSystemError.FileNotFound(path);
        return Buffer.from(texts[path]);
      },
    });
    await run(
      'add',
      ['memory:/dir', 'memory:/gone.txt'].map((text) => vscode.Uri.parse(text)),
    );
    await untilShown({ 'memory:/dir/a.txt': 4, 'memory:/gone.txt': 'missing' });
    assert.ok((await copied()).includes(words(4)));
  });
});

describe('The selection', () => {
  startEachTestAfresh();

  it('takes the open editors, but not our own preview', async () => {
    write({ 'a.txt': words(1), 'b.txt': words(2), 'closed.txt': words(3) });
    await vscode.window.showTextDocument(uri('a.txt'), { preview: false });
    await run('add');
    await vscode.window.showTextDocument(uri('b.txt'), { preview: false });
    await run('preview');
    await run('addOpenEditors');
    await untilShown({ 'a.txt': 1, 'b.txt': 2 });
  });

  it('drops a removed file of a picked folder, until it is added itself', async () => {
    write({ 'a.txt': words(1), 'b.txt': words(2) });
    await run('add', uri());
    await run('remove', uri('a.txt'));
    await untilShown({ 'b.txt': 2 });
    await run('add', uri('a.txt'));
    await untilShown({ 'a.txt': 1, 'b.txt': 2 });
  });
});

describe('Preview', () => {
  startEachTestAfresh();

  it('shows what Copy gives, and follows the selection', async () => {
    write({ 'a.txt': 'first', 'b.txt': 'second' });
    await run('add', uri('a.txt'));
    await run('preview');
    const { document } = vscode.window.activeTextEditor!;
    const pack = await copied();
    await eventually(() => assert.equal(document.getText(), pack));
    await run('add', uri('b.txt'));
    await eventually(() => assert.match(document.getText(), /first.*second/s));
  });

  it('opens a cut file as a diff against what is kept, and a whole one as itself', async () => {
    write({ 'a #1.txt': code(900), 'b.txt': words(1) });
    await configure('budget.tokens', 3000);
    await run('add', uri());
    await eventually(() => assert.equal(shown()['b.txt'], 1));
    const input = () => vscode.window.tabGroups.activeTabGroup.activeTab!.input;
    const textOf = async (side: vscode.Uri) => (await vscode.workspace.openTextDocument(side)).getText();

    await run('openFile', `${uri('a #1.txt')}`);
    const diff = input() as vscode.TabInputTextDiff;
    assert.equal(await textOf(diff.original), code(900));
    const kept = await textOf(diff.modified);
    const pack = await copied();
    const packed = code(900)
      .split(/^/m)
      .filter((line) => pack.includes(line));
    assert.ok(packed.length > 100 && packed.length < 900);
    assert.equal(kept, packed.join(''));

    await run('openFile', `${uri('b.txt')}`);
    assert.equal(`${(input() as vscode.TabInputText).uri}`, `${uri('b.txt')}`);
  });
});
