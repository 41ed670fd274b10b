import assert from 'node:assert/strict';
import { userInfo } from 'node:os';
import path from 'node:path';
import * as vscode from 'vscode';
import {
  addRoot,
  copied,
  eventually,
  extension,
  outsideFolder,
  root,
  run,
  startEachTestAfresh,
  uri,
  write,
} from './support/contextFit';

const paths = () => extension.exports.live.status.fit?.report.files.map((file) => file.path) ?? [];

describe('Paths in the pack', () => {
  startEachTestAfresh();

  it('tell apart the same names in two roots, which have the same name too', async () => {
    const name = path.posix.relative(root.path, uri('a.txt').path);
    const outside = outsideFolder({ [`workspace/${name}`]: 'in the second' });
    const second = vscode.Uri.file(path.join(outside, 'workspace'));
    write({ 'a.txt': 'in the first' });
    await addRoot(second);
    await run('add', [uri(), second]);
    await eventually(() => assert.equal(new Set(paths()).size, 2));
    const pack = await copied();
    for (const shown of paths()) assert.ok(shown.endsWith(`/${name}`) && pack.includes(shown), shown);
    assert.ok(pack.includes('in the first') && pack.includes('in the second'));
    assert.ok(!pack.includes(outside), pack);
  });

  it('hold no absolute path or user name, for a file outside any root and an untitled document', async () => {
    const { username } = userInfo();
    const file = `home/${username}/notes.txt`;
    const outside = outsideFolder({ [file]: 'far away' });
    const untitled = await vscode.workspace.openTextDocument({ content: 'never saved' });
    await vscode.window.showTextDocument(untitled);
    await run('add', [vscode.Uri.file(path.join(outside, file)), untitled.uri]);
    const pack = await copied();
    for (const text of ['notes.txt', 'far away', untitled.uri.path, 'never saved'])
      assert.ok(pack.includes(text), text);
    for (const text of [path.basename(outside), `${username}/`]) assert.ok(!pack.includes(text), pack);
  });

  it('are literal, whether a file is picked by name or met in a folder', async () => {
    const names = [
      'app/(shop)/[id]/page.tsx',
      'a #1 100%.txt',
      "it's & co.txt",
      'caf\u00e9.txt',
      'the\u0301.txt',
      '$(zap).txt',
    ];
    if (process.platform !== 'win32') names.push('"quoted"?.txt', 'two\nlines.txt');
    write(Object.fromEntries(names.map((name, index) => [name, `text ${index}.`])));
    const prefix = path.posix.relative(root.path, uri().path);
    for (const picks of [names.map((name) => uri(name)), [uri()]]) {
      await run('clear');
      await run('add', picks);
      await eventually(() =>
        assert.deepEqual(new Set(paths()), new Set(names.map((name) => `${prefix}/${name}`))),
      );
      const pack = await copied();
      for (const index of names.keys()) assert.ok(pack.includes(`text ${index}.`), names[index]);
    }
  });
});
