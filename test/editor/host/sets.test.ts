import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { writeFiles } from '../../support/files';
import {
  addRoot,
  configure,
  copied,
  eventually,
  extension,
  outsideFolder,
  reported,
  root,
  run,
  startEachTestAfresh,
  untilShown,
  uri,
  words,
  write,
} from './support/contextFit';
import { createWatchedFolder, flushFileEvents } from './support/fileEvents';

const FILES = { 'src/a.txt': words(10), 'src/b.txt': words(20), 'c.txt': words(30) };
const NAME = '.vscode/context-fit.json';
const file = vscode.Uri.joinPath(root, NAME);
const stored = () => readFileSync(file.fsPath, 'utf8');
const inRoot = (name: string) => path.posix.relative(root.path, uri(name).path);
const writeSets = (sets: object) =>
  writeFiles(root.fsPath, { [NAME]: `// Ours\n${JSON.stringify({ version: 1, sets }, null, 2)}\n` });
const storedSets = () => JSON.parse(stored().replace('// Ours', '')).sets;

/** Opens the sets file, and waits until the editor shows what is on disk. */
async function openFile() {
  const editor = await vscode.window.showTextDocument(file);
  await vscode.commands.executeCommand('workbench.action.files.revert');
  await eventually(() => assert.equal(editor.document.getText(), stored()));
  return editor;
}

describe('Saved sets', () => {
  startEachTestAfresh();
  beforeEach(() => write(FILES));
  afterEach(() => rmSync(path.dirname(file.fsPath), { recursive: true, force: true }));

  it('come back with their choices, task and prompts, in a load that can be undone', async () => {
    await createWatchedFolder(uri('src'));
    write(FILES);
    await run('add', [uri('src')]);
    await run('pin', uri('src/a.txt'));
    await run('remove', uri('src/b.txt'));
    await run('setTask', 'Why?');
    await run('choosePrompts', ['concise']);
    const before = await copied();
    await run('saveSet', 'core');
    assert.deepEqual(storedSets().core, {
      task: 'Why?',
      prompts: ['concise'],
      include: [inRoot('src')],
      exclude: [inRoot('src/b.txt')],
      adjust: [{ path: inRoot('src/a.txt'), pinned: true }],
    });

    await run('clear');
    await run('add', [uri('c.txt')]);
    await run('loadSet', 'core');
    assert.equal(await copied(), before);
    write({ 'src/new.txt': words(5) });
    await untilShown({ 'src/a.txt': '10 pinned', 'src/new.txt': 5 });
    await run('undo');
    await untilShown({ 'c.txt': 30 });
  });

  it('never hold pasted text or a key file', async () => {
    write({ 'server.key': 'a key' });
    await run('add', [uri('c.txt'), uri('server.key')]);
    await vscode.env.clipboard.writeText('pasted words');
    await run('addClipboardText');
    assert.match(await copied(), /pasted words/);
    await run('saveSet', 's');
    assert.deepEqual(storedSets(), { s: { include: [inRoot('c.txt')] } });
  });

  it('when added, follow their file on disk and as it is typed, and their members', async () => {
    writeSets({ s: { include: [inRoot('c.txt')] } });
    await run('addSet', 's');
    await untilShown({ 'c.txt': 30 });
    writeSets({ s: { include: [inRoot('.')] } });
    const src = { 'src/a.txt': 10, 'src/b.txt': 20 };
    await untilShown({ ...src, 'c.txt': 30 });
    write({ 'c.txt': words(31), 'new.txt': words(5) });
    await untilShown({ ...src, 'c.txt': 31, 'new.txt': 5 });
    await run('clear');
    write({ 'c.txt': words(32) });
    await flushFileEvents();
    await run('addSet', 's');
    await untilShown({ ...src, 'c.txt': 32, 'new.txt': 5 });

    const editor = await openFile();
    const at = editor.document.positionAt(stored().lastIndexOf('"'));
    await editor.edit((edit) => edit.insert(at, '/src/b.txt'));
    await untilShown({ 'src/b.txt': 20 });
    await editor.edit((edit) => edit.insert(at, '"'));
    await eventually(() =>
      assert.match(
        extension.exports.live.status.fit?.problem?.message ?? '',
        /context-fit\.json:7:\d+: Syntax/,
      ),
    );
  });

  it('are renamed and deleted in other sets and in the selection', async () => {
    writeSets({ inner: { include: [inRoot('c.txt')] }, outer: { include: [{ set: 'inner' }], note: 1 } });
    await run('add', [uri('src/a.txt')]);
    await run('addSet', 'inner');
    await run('renameSet', { name: 'inner', to: 'outer' });
    await run('renameSet', { name: 'inner', to: 'docs' });
    assert.deepEqual(storedSets(), {
      docs: { include: [inRoot('c.txt')] },
      outer: { include: [{ set: 'docs' }], note: 1 },
    });
    assert.match(await copied(), /c\.txt/);
    await run('deleteSet', { name: 'docs', confirmed: true });
    assert.deepEqual(storedSets(), { outer: { include: [], note: 1 } });
    assert.ok(stored().startsWith('// Ours\n'));
    await untilShown({ 'src/a.txt': 10 });
  });

  it('join the unsaved edits of an open editor', async () => {
    writeSets({});
    const before = stored();
    const editor = await openFile();
    await editor.edit((edit) => edit.insert(new vscode.Position(0, 0), '// Typed\n'));
    await run('add', [uri('c.txt')]);
    await run('saveSet', 's');
    assert.equal(stored(), before);
    await editor.document.save();
    assert.match(stored(), /^\/\/ Typed\n\/\/ Ours\n[^]*c\.txt/);
  });

  it('leave a file with a mistake or a newer version alone, and open it at the place', async () => {
    await run('add', [uri('c.txt')]);
    for (const [text, line, character] of [
      ['{\n  "version": 1\n  "sets": {}\n}', 2, 2],
      ['{\n  "version": 2\n\n}', 1, 13],
    ] as const) {
      writeFiles(root.fsPath, { [NAME]: text });
      await openFile();
      await vscode.commands.executeCommand('workbench.action.closeAllEditors');
      await run('saveSet', 's');
      await eventually(() => {
        assert.equal(`${vscode.window.activeTextEditor?.document.uri}`, `${file}`);
        assert.ok(
          vscode.window.activeTextEditor?.selection.active.isEqual(new vscode.Position(line, character)),
        );
      });
      assert.equal(stored(), text);
    }
  });

  it('leave the selection alone when they cannot be opened, or the argument is wrong', async () => {
    writeSets({ loop: { include: [{ set: 'loop' }] }, git: { include: ['.git/config'] } });
    await run('add', [uri('c.txt')]);
    const before = await copied();
    for (const given of ['loop', 'git', 'missing', 7, { name: 7 }, { name: 'git', folder: 'file:///' }]) {
      for (const command of ['loadSet', 'addSet']) await run(command, given);
    }
    assert.equal(await copied(), before);
  });

  it('that come to contain themselves stop the pack, and name the cycle', async () => {
    const inner = { include: [inRoot('c.txt')] };
    writeSets({ outer: { include: [{ set: 'inner' }] }, inner });
    await run('addSet', 'outer');
    await untilShown({ 'c.txt': 30 });
    writeSets({ outer: { include: [{ set: 'inner' }] }, inner: { include: [{ set: 'outer' }] } });
    await eventually(() =>
      assert.match(extension.exports.live.status.fit?.problem?.message ?? '', /outer → inner → outer/),
    );
    assert.equal(await copied(), 'untouched');
  });

  it('do not crowd out the files beside them, however large', async () => {
    const sources = ['1', '2', '3', '4', '5'].map((n) => `lib/${n}.txt`);
    const pages = Array.from({ length: 500 }, (_, n) => `docs/${n}.txt`);
    write(Object.fromEntries([...sources, ...pages].map((name) => [name, `${words(19)}\n`.repeat(25)])));
    writeSets({ docs: { include: [inRoot('docs')] } });
    await configure('budget.tokens', 8_000);
    await run('add', [uri('lib')]);
    await run('addSet', 'docs');
    await eventually(() => {
      const { files = [], tokens = 0 } = extension.exports.live.status.fit?.report ?? {};
      assert.equal(files.length, 505);
      assert.ok(tokens > 7_500 && tokens <= 8_000, `${tokens}`);
    });
    for (const name of sources) assert.ok(reported(name)!.keptTokens > 400, JSON.stringify(reported(name)));
  });

  it('load and save beside one with a bad path, which opens at its mistake', async () => {
    writeSets({ good: { include: [inRoot('c.txt')] }, bad: { include: ['../x'] } });
    await run('loadSet', 'good');
    await untilShown({ 'c.txt': 30 });
    await run('saveSet', 'again');
    assert.deepEqual(Object.keys(storedSets()), ['good', 'bad', 'again']);
    await openFile();
    await run('loadSet', 'bad');
    await eventually(() => {
      const { document, selection } = vscode.window.activeTextEditor!;
      assert.match(document.lineAt(selection.active.line).text, /"\.\.\/x"/);
    });
  });

  it('are not written through a link that leaves the folder', async () => {
    const outside = outsideFolder();
    symlinkSync(outside, path.dirname(file.fsPath), 'junction');
    await run('add', [uri('c.txt')]);
    await run('saveSet', 's');
    assert.deepEqual(readdirSync(outside), []);
  });

  it('live in the folder of their files, when there are several', async () => {
    const second = vscode.Uri.file(outsideFolder({ 'far.txt': 'in the second' }));
    await addRoot(second, 'second');
    await run('add', [vscode.Uri.joinPath(second, 'far.txt')]);
    await run('saveSet', 's');
    assert.ok(existsSync(path.join(second.fsPath, NAME)) && !existsSync(file.fsPath));
    writeSets({ s: { include: [inRoot('c.txt')] } });
    await run('clear');
    await run('addSet', { name: 's', folder: `${root}` });
    await run('addSet', { name: 's', folder: 'second' });
    const pack = await copied();
    assert.ok(pack.includes('in the second') && pack.includes('c.txt'), pack);
  });
});
