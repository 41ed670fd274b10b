import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import {
  code,
  copied,
  eventually,
  reported,
  run,
  startEachTestAfresh,
  uri,
  write,
} from './support/contextFit';

const execute = vscode.commands.executeCommand;

function untilLines(expected: number[][], name = 'a.txt') {
  return eventually(() => assert.deepEqual(reported(name)?.lines, expected));
}

describe('Add Selection', () => {
  startEachTestAfresh();
  let editor: vscode.TextEditor;
  const insert = (line: number, text: string) =>
    editor.edit((edit) => edit.insert(new vscode.Position(line, 0), text));

  beforeEach(async () => {
    write({ 'a.txt': code(20) });
    editor = await vscode.window.showTextDocument(uri('a.txt'));
    editor.selections = [new vscode.Selection(4, 0, 6, 0), new vscode.Selection(10, 9, 10, 3)];
    await run('addSelection');
  });

  it('packs the lines of each cursor, and follows edits', async () => {
    await untilLines([
      [5, 6],
      [11, 11],
    ]);
    await editor.edit((edit) => {
      edit.insert(new vscode.Position(0, 0), 'above\n');
      edit.insert(new vscode.Position(5, 0), 'inside\n');
    });
    assert.deepEqual((await copied()).match(/value\d+ =|above|inside/g), [
      'value4 =',
      'inside',
      'value5 =',
      'value10 =',
    ]);
  });

  it('gets deleted lines back on Undo, and is never the whole file', async () => {
    await editor.edit((edit) => edit.delete(new vscode.Range(2, 0, 15, 0)));
    await untilLines([[5, 5]]);
    await execute('undo');
    await untilLines([
      [5, 6],
      [11, 11],
    ]);
  });

  it('goes back when the file is closed without saving', async () => {
    await insert(0, 'one\ntwo\n');
    await untilLines([
      [7, 8],
      [13, 13],
    ]);
    await execute('workbench.action.revertAndCloseActiveEditor');
    await untilLines([
      [5, 6],
      [11, 11],
    ]);
  });

  it('follows a change on disk, open or closed', async () => {
    write({ 'a.txt': `first\n${code(20)}last\n` });
    await untilLines([
      [6, 7],
      [12, 12],
    ]);
    await execute('workbench.action.closeActiveEditor');
    write({ 'a.txt': `first\nsecond\n${code(20)}` });
    await untilLines([
      [7, 8],
      [13, 13],
    ]);
  });

  it('follows a rename with unsaved edits', async () => {
    await insert(0, 'one\n');
    const rename = new vscode.WorkspaceEdit();
    rename.renameFile(uri('a.txt'), uri('b.txt'));
    await vscode.workspace.applyEdit(rename);
    editor = await vscode.window.showTextDocument(uri('b.txt'));
    await insert(0, 'two\n');
    assert.deepEqual((await copied()).match(/value\d+ =/g), ['value4 =', 'value5 =', 'value10 =']);
  });
});
