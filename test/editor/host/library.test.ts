import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { extension, startEachTestAfresh, uri, write } from './support/contextFit';

describe('Another extension', () => {
  startEachTestAfresh();

  it('packs, counts and edits the text as the editor has it', async () => {
    const { pack, count, applyEdits } = extension.exports;
    const cwd = uri().fsPath;
    write({ 'a.txt': 'saved\n' });
    const editor = await vscode.window.showTextDocument(uri('a.txt'));
    await editor.edit((edit) => edit.insert(new vscode.Position(1, 0), 'typed\n'));
    assert.match((await pack({ cwd })).text, /<file path="a.txt">\nsaved\ntyped\n/);
    assert.equal((await count({ cwd })).tokens, 4);
    await applyEdits({ cwd, answer: 'a.txt\n<<<<<<< SEARCH\ntyped\n=======\nedited\n>>>>>>> REPLACE' });
    assert.equal(editor.document.getText(), 'saved\nedited\n');
  });
});
