import assert from 'node:assert/strict';
import { linkSync, renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { removeFolder, writeFiles } from '../../support/files';
import {
  copied,
  eventually,
  extension,
  outsideFolder,
  run,
  shown,
  startEachTestAfresh,
  untilShown,
  uri,
  words,
  write,
} from './support/contextFit';
import { flushFileEvents } from './support/fileEvents';

async function edit(change: (edit: vscode.WorkspaceEdit) => void) {
  const workspaceEdit = new vscode.WorkspaceEdit();
  change(workspaceEdit);
  assert.ok(await vscode.workspace.applyEdit(workspaceEdit));
}

describe('Counts follow', () => {
  startEachTestAfresh();

  it('changes on disk: edits, new files, deletes and a renamed folder', async () => {
    write({ 'a.txt': words(1), 'logo.png': new Uint8Array([137, 80, 78, 71, 0, 0, 0, 0]) });
    await run('add', uri());
    await untilShown({ 'a.txt': 1, 'logo.png': 'binary' });
    write({ 'a.txt': words(2) });
    await untilShown({ 'a.txt': 2, 'logo.png': 'binary' });
    write({ 'sub/b.txt': words(3) });
    rmSync(uri('logo.png').fsPath);
    await untilShown({ 'a.txt': 2, 'sub/b.txt': 3 });
    renameSync(uri('sub').fsPath, uri('moved').fsPath);
    await untilShown({ 'a.txt': 2, 'moved/b.txt': 3 });
  });

  it('typing, a revert and a save', async () => {
    write({ 'a.txt': words(1) });
    await run('add', uri('a.txt'));
    const editor = await vscode.window.showTextDocument(uri('a.txt'));
    const type = (text: string) => editor.edit((builder) => builder.insert(new vscode.Position(0, 0), text));
    await type(words(4));
    await untilShown({ 'a.txt': 5 });
    await vscode.commands.executeCommand('workbench.action.files.revert');
    await untilShown({ 'a.txt': 1 });
    await type(words(6));
    await editor.document.save();
    await untilShown({ 'a.txt': 7 });
  });

  it('ignore rules, also those above the picked folder', async () => {
    write({ '.gitignore': '*.log\n', 'src/a.txt': words(1), 'src/b.log': words(2) });
    await run('add', uri('src'));
    await untilShown({ 'src/a.txt': 1, 'src/b.log': 'ignored' });
    write({ '.gitignore': '*.txt\n' });
    await untilShown({ 'src/a.txt': 'ignored', 'src/b.log': 2 });
  });

  it('a file that was edited while it was ignored', async () => {
    write({ '.gitignore': '', 'src/a.txt': words(1), 'src/b.txt': words(1) });
    await run('add', uri('src'));
    await untilShown({ 'src/a.txt': 1, 'src/b.txt': 1 });
    write({ '.gitignore': 'a.txt\n' });
    await untilShown({ 'src/a.txt': 'ignored', 'src/b.txt': 1 });
    // Once the later edit shows, the event of the earlier one has come and been dropped.
    write({ 'src/a.txt': words(5), 'src/b.txt': words(2) });
    await untilShown({ 'src/a.txt': 'ignored', 'src/b.txt': 2 });
    write({ '.gitignore': '' });
    await untilShown({ 'src/a.txt': 5, 'src/b.txt': 2 });
  });

  it('a rename in the editor, with picks and pins', async () => {
    write({ 'src/a.txt': words(1), 'src/b.txt': words(2) });
    await run('add', uri('src/a.txt'));
    await run('pin', uri('src/a.txt'));
    await edit((change) => change.renameFile(uri('src/a.txt'), uri('src/c.txt')));
    await untilShown({ 'src/c.txt': '1 pinned' });
    await edit((change) => change.renameFile(uri('src'), uri('lib')));
    await untilShown({ 'lib/c.txt': '1 pinned' });
  });

  it('a delete in the editor', async () => {
    write({ 'a.txt': words(1), 'b.txt': words(2) });
    await run('add', uri('a.txt'), [uri('a.txt'), uri('b.txt')]);
    await untilShown({ 'a.txt': 1, 'b.txt': 2 });
    await edit((change) => change.deleteFile(uri('a.txt')));
    await untilShown({ 'b.txt': 2 });
  });

  it('a pinned file that vanishes with its folder and returns', async () => {
    write({ 'src/a.txt': words(1) });
    await run('add', uri('src/a.txt'));
    await run('pin', uri('src/a.txt'));
    await untilShown({ 'src/a.txt': '1 pinned' });
    // The watcher drops a file that comes and goes within one batch.
    await flushFileEvents();
    removeFolder(uri('src').fsPath);
    await untilShown({ 'src/a.txt': 'missing' });
    write({ 'src/a.txt': words(2) });
    await untilShown({ 'src/a.txt': '2 pinned' });
  });

  it('a file that changed while it was not selected', async () => {
    write({ 'a.txt': words(1) });
    await run('add', uri());
    await untilShown({ 'a.txt': 1 });
    await run('clear');
    write({ 'a.txt': words(2), 'b.txt': words(3) });
    await flushFileEvents();
    await run('add', uri());
    await untilShown({ 'a.txt': 2, 'b.txt': 3 });
  });

  it('a change that the editor never reports, at the next Copy', async () => {
    const outside = outsideFolder();
    // A write through a hard link raises no event in the workspace.
    write({ 'a.txt': words(1) });
    linkSync(uri('a.txt').fsPath, path.join(outside, 'link.txt'));
    await flushFileEvents();
    await run('add', uri());
    await untilShown({ 'a.txt': 1 });
    writeFiles(outside, { 'link.txt': words(2) });
    assert.ok((await copied()).includes(words(2)));
    await untilShown({ 'a.txt': 2 });
  });

  it('an untitled document, until it is closed', async () => {
    const document = await vscode.workspace.openTextDocument({ content: words(3) });
    await vscode.window.showTextDocument(document);
    await run('add');
    await untilShown({ [document.uri.toString()]: 3 });
    await vscode.languages.setTextDocumentLanguage(document, 'markdown');
    assert.ok((await copied()).includes(words(3)));
    await vscode.commands.executeCommand('workbench.action.revertAndCloseActiveEditor');
    await untilShown({});
  });

  it('a file and a folder outside the workspace', async () => {
    const outside = outsideFolder({ 'a.txt': words(1), 'notes/deep/b.txt': words(1) });
    const at = (name: string) => vscode.Uri.joinPath(vscode.Uri.file(outside), name);
    await run('add', at('a.txt'), [at('a.txt'), at('notes')]);
    await untilShown({ [`${at('a.txt')}`]: 1, [`${at('notes/deep/b.txt')}`]: 1 });
    for (const name of ['a.txt', 'notes/deep/b.txt']) {
      // Nothing says when a new watcher has started, so the file is written until the change is seen.
      await eventually(() => {
        writeFiles(outside, { [name]: words(2) });
        assert.equal(shown()[`${at(name)}`], 2);
      });
    }
  });

  it('nothing that lies outside the selection', async () => {
    write({ 'a.txt': words(1), 'b.txt': words(1) });
    await flushFileEvents();
    await run('add', uri('a.txt'));
    await untilShown({ 'a.txt': 1 });
    const { live } = extension.exports;
    const { revision, status } = live;
    write({ 'c.txt': words(1) });
    await edit((change) => change.insert(uri('b.txt'), new vscode.Position(0, 0), 'typed'));
    await flushFileEvents();
    assert.equal(live.revision, revision);
    assert.equal(live.status, status);
  });
});
