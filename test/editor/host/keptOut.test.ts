import assert from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import * as vscode from 'vscode';
import {
  code,
  copied,
  eventually,
  onTestFinished,
  reported,
  root,
  run,
  startEachTestAfresh,
  untilShown,
  uri,
  words,
  write,
} from './support/contextFit';

const PRIVATE = 'private plan';

async function edit(change: (edit: vscode.WorkspaceEdit) => void) {
  const workspaceEdit = new vscode.WorkspaceEdit();
  change(workspaceEdit);
  assert.ok(await vscode.workspace.applyEdit(workspaceEdit));
}

async function assertKeptOut(...clicked: unknown[]) {
  const pack = await copied(...clicked);
  assert.ok(pack.includes('value0') && !pack.includes(PRIVATE), pack);
}

describe('A removed file stays out', () => {
  startEachTestAfresh();
  beforeEach(async () => {
    write({ 'a.txt': code(3), 'plan.txt': PRIVATE });
    await run('add', uri());
    await run('remove', uri('plan.txt'));
  });

  it('when a list of paths names it', async () => {
    const folder = uri().path.split('/').at(-1);
    await run('addClipboardPaths', `${folder}/plan.txt\n${folder}/a.txt`);
    await assertKeptOut();
  });

  it('when its folder, a pattern or the open editors are added', async () => {
    await run('add', uri());
    await run('addGlob', `${uri().path.split('/').at(-1)}/*.txt`);
    await vscode.window.showTextDocument(uri('plan.txt'));
    await run('addOpenEditors');
    await assertKeptOut();
  });

  it('of a copy from the Explorer', () => assertKeptOut(uri()));

  it('when it comes back after a delete', async () => {
    await edit((change) => change.deleteFile(uri('plan.txt')));
    await edit((change) => change.createFile(uri('plan.txt'), { contents: Buffer.from(PRIVATE) }));
    await assertKeptOut();
  });

  it('of a saved set, after a rename', async () => {
    const folder = vscode.Uri.joinPath(root, '.vscode').fsPath;
    onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
    await run('saveSet', 'core');
    await edit((change) => change.renameFile(uri('plan.txt'), uri('later.txt')));
    await eventually(() => assert.match(readFileSync(`${folder}/context-fit.json`, 'utf8'), /later\.txt/));
    await run('clear');
    await run('loadSet', 'core');
    await assertKeptOut();
  });
});

describe('What was added stays', () => {
  startEachTestAfresh();

  it('whole, when some of its lines are added', async () => {
    write({ 'a.txt': code(5) });
    await run('add', uri('a.txt'));
    const editor = await vscode.window.showTextDocument(uri('a.txt'));
    editor.selection = new vscode.Selection(1, 0, 2, 0);
    await run('addSelection');
    assert.equal((await copied()).match(/value\d =/g)?.length, 5);
  });

  it('when an untitled document is saved', async () => {
    const editor = await vscode.window.showTextDocument(uri('new.txt').with({ scheme: 'untitled' }));
    await editor.edit((builder) => builder.insert(new vscode.Position(0, 0), words(3)));
    await run('add');
    await run('pin', editor.document.uri);
    await vscode.commands.executeCommand('workbench.action.files.save');
    await untilShown({ 'new.txt': '3 pinned' });
    assert.equal(reported('new.txt')?.status, 'whole');
  });
});
