import assert from 'node:assert/strict';
import { mock } from 'node:test';
import * as vscode from 'vscode';
import {
  eventually,
  extension,
  onTestFinished,
  registerFileSystem,
  run,
  startEachTestAfresh,
  untilCounted,
  untilShown,
  uri,
  words,
  write,
} from './support/contextFit';

const status = () => extension.exports.live.status;

async function rows() {
  const { files } = extension.exports;
  const [top] = await files.getChildren();
  const items = [top, ...(await files.getChildren(top))].map((node) => files.getTreeItem(node));
  return Object.fromEntries(items.map(({ label, description }) => [label, description]));
}

describe('A count that changes no row', () => {
  startEachTestAfresh();

  it('does not redraw the tree, which would lose a click', async () => {
    const { files, live } = extension.exports;
    write({ 'a.txt': words(10) });
    await run('add', uri('a.txt'));
    await untilShown({ 'a.txt': 10 });
    let redraws = 0;
    const listener = files.onDidChangeTreeData(() => redraws++);
    live.refresh();
    await untilCounted();
    assert.equal(redraws, 0);
    await run('pin', uri('a.txt'));
    await untilShown({ 'a.txt': '10 pinned' });
    listener.dispose();
    assert.equal(redraws, 1);
  });
});

describe('A long count', () => {
  startEachTestAfresh();
  const folder = vscode.Uri.parse('held:/shop');
  let releaseReads: () => void;

  // A folder where every read but that of a.txt waits for `releaseReads`.
  beforeEach(async () => {
    const gate = new Promise<void>((resolve) => (releaseReads = resolve));
    const { File, Directory } = vscode.FileType;
    await registerFileSystem('held', {
      stat({ path }) {
        if (!/^\/shop(\/[abc]\.txt)?$/.test(path)) throw vscode.FileSystemError.FileNotFound();
        return { type: path === folder.path ? Directory : File, ctime: 0, mtime: 0, size: 50 };
      },
      readDirectory: () => ['a.txt', 'b.txt', 'c.txt'].map((name) => [name, File]),
      async readFile({ path }) {
        if (!path.endsWith('.txt')) throw vscode.FileSystemError.FileNotFound();
        if (!path.endsWith('a.txt')) await gate;
        return Buffer.from(words(10));
      },
    });
    onTestFinished(releaseReads);
    await run('add', folder);
    await eventually(async () =>
      assert.deepEqual(await rows(), { shop: '10…', 'a.txt': '10', 'b.txt': '…', 'c.txt': '…' }),
    );
  });
  const COUNTED = { shop: '30', 'a.txt': '10', 'b.txt': '10', 'c.txt': '10' };

  it('shows its rows and progress, and fills in', async () => {
    await eventually(() => assert.ok(status().slow && status().progress?.total === 3));
    releaseReads();
    await eventually(async () => assert.deepEqual(await rows(), COUNTED));
    assert.deepEqual([status().slow, status().progress, status().partial], [undefined, undefined, undefined]);
  });

  it('stays cancelled through edits, keeps its rows, and goes on when asked', async () => {
    await run('cancelCount');
    releaseReads();
    const { live, worker } = extension.exports;
    // Nothing is awaited meanwhile, so only the timers that this edit sets are faked.
    mock.timers.enable({ apis: ['setTimeout'] });
    try {
      live.refreshSoon();
      mock.timers.runAll();
    } finally {
      mock.timers.reset();
    }
    // When the worker has answered a later request, nothing more can come of the cancelled one.
    await worker.overview(status().partial!.request);
    assert.deepEqual([status().cancelled, status().counting, status().fit], [true, false, undefined]);
    assert.equal((await rows())['b.txt'], '…');
    await run('countAgain');
    await eventually(async () => assert.deepEqual(await rows(), COUNTED));
    assert.ok(!status().cancelled);
  });
});

describe('The worker', () => {
  startEachTestAfresh();
  const untilRunning = (expected: boolean) =>
    eventually(() => assert.equal(extension.exports.worker.isRunning, expected));

  it('runs only while something is selected', async () => {
    write({ 'a.txt': words(3) });
    await vscode.window.showTextDocument(uri('a.txt'));
    await run('setTask', 'Anything');
    assert.equal(extension.exports.worker.isRunning, false);
    await run('add', uri());
    await untilShown({ 'a.txt': 3 });
    await run('clear');
    await untilRunning(false);
  });

  it('leaves the figures standing when it ends, and is back for a change on disk or the cursor', async () => {
    write({ 'a.txt': words(3) });
    const editor = await vscode.window.showTextDocument(uri('a.txt'));
    await run('add', uri());
    await untilShown({ 'a.txt': 3 });
    const end = () =>
      eventually(async () => {
        await extension.exports.worker.rest();
        assert.ok(!extension.exports.worker.isRunning && !status().counting && status().fit);
      });
    await end();
    write({ 'b.txt': words(5) });
    await untilShown({ 'a.txt': 3, 'b.txt': 5 });
    await end();
    editor.selection = new vscode.Selection(0, 2, 0, 2);
    await untilRunning(true);
  });
});
