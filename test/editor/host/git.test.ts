import assert from 'node:assert/strict';
import { mkdirSync, renameSync } from 'node:fs';
import path from 'node:path';
import { mock } from 'node:test';
import * as vscode from 'vscode';
import { BUILT_IN_PROMPTS } from '../../../src/engine/model/prompts';
import {
  createTemporaryFolder,
  createWorkspace,
  removeFolder,
  runGit,
  writeFiles,
} from '../../support/files';
import {
  changeRoots,
  configure,
  copied,
  eventually,
  extension,
  onTestFinished,
  run,
  startEachTestAfresh,
} from './support/contextFit';
import { flushFileEvents } from './support/fileEvents';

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

  function commit(cwd: string, message: string) {
    runGit(cwd, 'add', '--all');
    runGit(cwd, 'commit', '-m', message);
  }

  before(async () => {
    home = createTemporaryFolder();
    const main = createWorkspace(home, { 'app/a.txt': 'one\n', 'app/b.txt': 'same\n' });
    runGit(main, 'symbolic-ref', 'HEAD', 'refs/heads/main');
    commit(main, 'Start');
    runGit(main, 'worktree', 'add', '-b', 'feature', path.join(home, 'tree'));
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
    await untilPacked([
      '(commits since main in app)',
      '(diff since main in app)/Other changes',
      '(diff since main in app)/a.txt.diff',
      'app/a.txt',
    ]);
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
    runGit(app, 'add', 'staged.txt');
    await run('addChangedFiles', { folder, of: 'staged' });
    await untilPacked(['app/staged.txt']);
    await run('addChangedFiles', { folder, of: 'working' });
    await untilPacked(['app/a.txt', 'app/new.txt', 'app/staged.txt']);
    runGit(app, 'add', '--all');
    runGit(app, 'stash');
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
    runGit(app, 'add', 'c.txt');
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

    runGit(app, 'add', 'b.txt');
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
    runGit(app, 'add', '--force', 'out/kept.txt');
    commit(app, 'Build');
    writeFiles(app, { 'a.txt': 'three\n' });
    const ignored = vscode.Uri.file(path.join(app, 'out/js'));
    await flushFileEvents(ignored);
    await run('addDiff', { folder, of: 'working' });
    const untilDiffOf = (...names: string[]) =>
      untilPacked(names.map((name) => `(uncommitted diff in app)/${name}.diff`));
    await untilDiffOf('a.txt');
    const { live, worker } = extension.exports;
    const { revision } = live;
    const notify = mock.method(worker, 'notify').mock;
    onTestFinished(() => notify.restore());
    const passedOn = () =>
      notify.calls.flatMap((call) => call.arguments[0].map(({ uri }) => path.basename(uri)));
    writeFiles(app, { 'logs/a.log': 'logged\n', 'out/js/built.js': 'built\n' });
    await flushFileEvents(ignored);
    // Changes are judged in order, so those above are settled once this one is passed on. A move is a single event.
    writeFiles(home, { 'notes.txt': 'new\n' });
    renameSync(path.join(home, 'notes.txt'), path.join(app, 'logs/notes.txt'));
    await eventually(() => assert.ok(passedOn().includes('notes.txt')));
    assert.deepEqual(passedOn(), ['notes.txt']);
    assert.equal(live.revision, revision + 1);
    await untilDiffOf('a.txt', 'logs/notes.txt');

    writeFiles(app, { 'out/kept.txt': 'two\n' });
    await untilDiffOf('a.txt', 'logs/notes.txt', 'out/kept.txt');
  });
});
