import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { truncateSync } from 'node:fs';
import { promisify } from 'node:util';
import * as vscode from 'vscode';
import { LIMITS } from '../../../src/node/platform/limits';
import { topNodes } from '../../../src/vscode/features/filesView/treeModel';
import {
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

/** Adds a file, `slow:/a.txt`, whose first read after `duringNextRead` waits for that action. */
async function addSlowFile() {
  let action: (() => unknown) | undefined;
  let mtime = 0;
  await registerFileSystem('slow', {
    stat({ path }) {
      if (path !== '/a.txt') throw vscode.FileSystemError.FileNotFound(path);
      return { type: vscode.FileType.File, ctime: 0, mtime, size: 5 };
    },
    async readFile() {
      const once = action;
      action = undefined;
      await once?.();
      return Buffer.from(words(1));
    },
    readDirectory: () => [],
  });
  await run('add', vscode.Uri.parse('slow:/a.txt'));
  await untilShown({ 'slow:/a.txt': 1 });
  return {
    duringNextRead(next: () => unknown) {
      mtime++;
      action = next;
    },
  };
}

describe('In the middle of a pack', () => {
  startEachTestAfresh();
  let slow: Awaited<ReturnType<typeof addSlowFile>>;
  beforeEach(async () => {
    slow = await addSlowFile();
    write({ 'b.txt': 'old' });
    await run('add', uri('b.txt'));
    await untilShown({ 'slow:/a.txt': 1, 'b.txt': 1 });
  });

  it('typing reaches the clipboard', async () => {
    const editor = await vscode.window.showTextDocument(uri('b.txt'));
    slow.duringNextRead(() => editor.edit((builder) => builder.insert(new vscode.Position(0, 0), 'typed ')));
    assert.match(await copied(), /typed old/);
  });

  it("the worker's death loses neither the copy nor the selection", async () => {
    const before = await copied();
    const { worker } = extension.exports;
    const first = worker.pid!;
    slow.duringNextRead(() => process.kill(first, 'SIGKILL'));
    assert.equal(await copied(), before);
    assert.ok(worker.isRunning && worker.pid !== first);
    await untilShown({ 'slow:/a.txt': 1, 'b.txt': 1 });
    assert.equal(extension.exports.live.status.failure, undefined);
  });
});

describe('A large selection', () => {
  startEachTestAfresh();

  it('over the limit is refused, and keeps a row by which to remove it', async () => {
    for (let n = 0; n <= LIMITS.totalBytes / LIMITS.fileBytes; n++) {
      write({ [`logs/${n}.txt`]: words(10_000) });
      truncateSync(uri(`logs/${n}.txt`).fsPath, LIMITS.fileBytes);
    }
    write({ 'a.txt': words(1) });
    await run('add', [uri('logs'), uri('a.txt')]);
    await eventually(() => assert.equal(extension.exports.live.status.fit?.problem?.kind, 'over-limit'));
    assert.equal(await copied(), 'untouched');
    const [folder] = await topNodes(extension.exports.live.status.fit!, 'name');
    assert.ok(folder.kind === 'folder');
    await run(
      'remove',
      folder.leaves.find((leaf) => leaf.uri === `${uri('logs')}`),
    );
    await untilShown({ 'a.txt': 1 });
  });

  it('settles after a branch switch that touches 5,000 files', async () => {
    const identity = [
      '-c',
      'user.name=Test',
      '-c',
      'user.email=test@example.com',
      '-c',
      'commit.gpgsign=false',
    ];
    const git = (...args: string[]) =>
      promisify(execFile)('git', [...identity, ...args], { cwd: uri().fsPath });
    const branch = (from: number, tokens: number) =>
      Object.fromEntries(
        Array.from({ length: 4500 }, (_, n) => [`d${Math.floor((from + n) / 100)}/${from + n}.txt`, tokens]),
      );
    // 500 files go, 4,000 change and 500 come.
    const branches = { after: branch(500, 3), before: branch(0, 2) };
    await git('init', '--quiet');
    for (const [name, files] of Object.entries(branches)) {
      await git('switch', '--quiet', '--orphan', name);
      write(Object.fromEntries(Object.entries(files).map(([file, tokens]) => [file, words(tokens)])));
      await git('add', '.');
      await git('commit', '--quiet', '--message', name);
    }
    await run('add', uri());
    await untilShown(branches.before);
    await git('checkout', '--quiet', 'after');
    await eventually(() => {
      assert.equal(extension.exports.live.status.counting, false);
      assert.deepEqual(shown(), branches.after);
    });
  });
});
