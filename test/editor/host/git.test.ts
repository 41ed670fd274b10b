import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import * as vscode from 'vscode';
import { BUILT_IN_PROMPTS } from '../../../src/engine/prompts/builtIn';
import { createTemporaryFolder, createWorkspace, removeFolder, writeFiles } from '../../support/files';
import { configure, copied, eventually, extension, run, startEachTestAfresh } from './support/contextFit';

async function changeRoots(...change: Parameters<typeof vscode.workspace.updateWorkspaceFolders>) {
  const changed = new Promise((resolve) => vscode.workspace.onDidChangeWorkspaceFolders(resolve));
  assert.ok(vscode.workspace.updateWorkspaceFolders(...change));
  await changed;
}

function untilPacked(expected: string[]) {
  const paths = () => extension.exports.live.status.fit?.report.files.map((file) => file.path) ?? [];
  return eventually(() => assert.deepEqual(paths().sort(), expected));
}

// The second root is a subfolder of a linked worktree, so all of git's own files lie outside the workspace.
describe('Git, in one of several folders', () => {
  startEachTestAfresh();
  const folder = 'app';
  let home: string;
  let app: string;

  function git(cwd: string, ...args: string[]) {
    const config = ['user.name=Test', 'user.email=test@example.com', 'commit.gpgsign=false'];
    execFileSync('git', [...config.flatMap((setting) => ['-c', setting]), ...args], { cwd, stdio: 'pipe' });
  }

  function commit(cwd: string, message: string) {
    git(cwd, 'add', '--all');
    git(cwd, 'commit', '-m', message);
  }

  before(async () => {
    home = createTemporaryFolder();
    const main = createWorkspace(home, { 'app/a.txt': 'one\n', 'app/b.txt': 'same\n' });
    git(main, 'symbolic-ref', 'HEAD', 'refs/heads/main');
    commit(main, 'Start');
    git(main, 'worktree', 'add', '-b', 'feature', path.join(home, 'tree'));
    app = path.join(home, 'tree', folder);
    writeFiles(app, { 'a.txt': 'two\n', 'yarn.lock': 'locked\n', '../outside.txt': 'outside\n' });
    commit(app, 'Count on');
    // The editor's watcher can miss a folder that is made together with its parent.
    for (const name of ['out/js', 'logs']) mkdirSync(path.join(app, name), { recursive: true });
    await changeRoots(1, 0, { uri: vscode.Uri.file(app) });
  });
  after(async () => {
    await changeRoots(1, 1);
    removeFolder(home);
  });

  it('reviews a branch: its diff, files and commits, under the review prompt', async () => {
    await run('reviewBranch', { folder, ref: 'main' });
    await untilPacked(['(commits since main in app)', '(diff since main in app)/a.txt.diff', 'app/a.txt']);
    const pack = await copied();
    assert.match(pack, /^<instructions>\nReview/);
    assert.match(pack, /^-one\n\+two$/m);
    assert.match(pack, /^ {2}Count on$/m);
    assert.doesNotMatch(pack, /locked|outside|Start/);
  });

  it('adds the changed files, and as many commits as the setting says', async () => {
    await configure('git.logCommits', 1);
    await run('addChangedFiles', { folder, ref: 'main' });
    await run('addLog', { folder });
    await untilPacked(['(git log in app)', 'app/a.txt']);
    assert.equal((await copied()).match(/^commit /gm)?.length, 1);
  });

  it('adds nothing for a bad ref or folder, without changes, or without commits', async () => {
    for (const given of [
      { ref: '--all' },
      { ref: 'nope' },
      { of: 'staged' },
      { ref: 'main', folder: 'nope' },
    ])
      await run('addDiff', { folder, ...given });
    await run('addLog', { folder: 'workspace' });
    assert.deepEqual(extension.exports.live.status, { counting: false });
  });

  it('adds the staged files, or all that are uncommitted', async () => {
    writeFiles(app, { 'a.txt': 'edited\n', 'staged.txt': 'staged\n', 'new.txt': 'new\n' });
    git(app, 'add', 'staged.txt');
    await run('addChangedFiles', { folder, of: 'staged' });
    await untilPacked(['app/staged.txt']);
    await run('addChangedFiles', { folder, of: 'working' });
    await untilPacked(['app/a.txt', 'app/new.txt', 'app/staged.txt']);
    git(app, 'add', '--all');
    git(app, 'stash');
  });

  it("puts one job's prompt in place of the other's, and keeps the user's own", async () => {
    await configure('prompts', { French: 'Answer in French.' });
    await run('choosePrompts', ['French']);
    const instructions = async () => /<instructions>\n([^]*?)\n<\/instructions>/.exec(await copied())?.[1];
    const after = (id: string) => `Answer in French.\n\n${BUILT_IN_PROMPTS[id].text}`;
    await run('reviewBranch', { folder, ref: 'main' });
    assert.equal(await instructions(), after('review'));
    await run(
      'addClipboardPaths',
      'Error: no\n    at go (/srv/app/b.txt:1:1)\n    at run (/srv/app/a.txt:1:1)',
    );
    assert.equal(await instructions(), after('bug'));
    await run('reviewBranch', { folder, ref: 'main' });
    assert.equal(await instructions(), after('review'));
  });

  it('keeps diffs and the log up to date through edits, staging and commits', async () => {
    const [log, staged, working] = ['git log', 'staged diff', 'uncommitted diff'].map(
      (name) => `(${name} in app)`,
    );
    writeFiles(app, { 'c.txt': 'new\n' });
    git(app, 'add', 'c.txt');
    await run('addDiff', { folder, of: 'working' });
    await run('addDiff', { folder, of: 'staged' });
    await run('addLog', { folder });
    const first = [log, `${staged}/c.txt.diff`, `${working}/c.txt.diff`];
    await untilPacked(first);
    const logTokens = () =>
      extension.exports.live.status.fit!.report.files.find((file) => file.path === log)!.tokens;
    const before = logTokens();

    const editor = await vscode.window.showTextDocument(vscode.Uri.file(path.join(app, 'b.txt')));
    await editor.edit((edit) => edit.insert(new vscode.Position(0, 0), 'not the '));
    await untilPacked([...first, `${working}/b.txt.diff`].sort());
    await editor.document.save();
    assert.match(await copied(), /^\+not the same$/m);

    git(app, 'add', 'b.txt');
    await untilPacked([...first, `${working}/b.txt.diff`, `${staged}/b.txt.diff`].sort());
    commit(app, 'Differ');
    await untilPacked([log]);
    await eventually(() => assert.ok(logTokens() > before));
  });

  it('is not asked again for writes in an ignored folder, but for a file that it tracks there', async () => {
    writeFiles(app, {
      '.gitignore': 'out/\n*.log\n',
      'out/kept.txt': 'one\n',
      'out/js/a.js': '',
      'logs/a.log': '',
    });
    git(app, 'add', '--force', 'out/kept.txt');
    commit(app, 'Build');
    writeFiles(app, { 'a.txt': 'three\n' });
    await run('addDiff', { folder, of: 'working' });
    const untilDiffOf = (...names: string[]) =>
      untilPacked(names.map((name) => `(uncommitted diff in app)/${name}.diff`));
    await untilDiffOf('a.txt');
    const { live } = extension.exports;
    // Until the events of the commit are over.
    await eventually(async () => {
      const { revision } = live;
      await setTimeout(1_000);
      assert.ok(live.revision === revision && !live.status.counting);
    });

    const { revision } = live;
    const watcher = vscode.workspace.createFileSystemWatcher('**/built*.js');
    let [written, heard] = [0, 0];
    watcher.onDidCreate(() => heard++);
    // The editor can lose an event, so the build goes on until one arrives.
    await eventually(() => {
      writeFiles(app, { 'logs/a.log': `${written}\n`, [`out/js/built${written++}.js`]: 'built\n' });
      assert.ok(heard > 0, 'The editor reports no new file.');
    });
    watcher.dispose();
    await setTimeout(1_000);
    assert.equal(live.revision, revision);

    writeFiles(app, { 'logs/notes.txt': 'new\n' });
    await untilDiffOf('a.txt', 'logs/notes.txt');
    writeFiles(app, { 'out/kept.txt': 'two\n' });
    await untilDiffOf('a.txt', 'logs/notes.txt', 'out/kept.txt');
  });
});
