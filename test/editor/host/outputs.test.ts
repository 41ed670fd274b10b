import assert from 'node:assert/strict';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { get_encoding } from 'tiktoken';
import * as vscode from 'vscode';
import { removeFolder, writeFiles } from '../../support/files';
import {
  code,
  configure,
  copied,
  copiedBy,
  eventually,
  extension,
  reported,
  root,
  run,
  shown,
  startEachTestAfresh,
  untilShown,
  uri,
  words,
  write,
} from './support/contextFit';
import { createWatchedFolder } from './support/fileEvents';

const encoding = get_encoding('o200k_base');
const tokensOf = (text: string) => encoding.encode_ordinary(text).length;

describe('Undo', () => {
  startEachTestAfresh();

  it('takes back Clear and then Remove, and keeps what was added since', async () => {
    write({ 'a.txt': words(1), 'b.txt': words(2), 'c.txt': words(3) });
    await run('add', [uri('a.txt'), uri('b.txt')]);
    await run('pin', uri('a.txt'));
    await run('setTask', 'The old task');
    await run('choosePrompts', ['bug']);
    await run('remove', uri('b.txt'));
    await run('clear');
    await run('add', uri('c.txt'));
    assert.doesNotMatch(await copied(), /root cause|old task/);
    await run('undo');
    await untilShown({ 'a.txt': '1 pinned', 'c.txt': 3 });
    assert.match(await copied(), /root cause.*The old task/s);
    await run('undo');
    await untilShown({ 'a.txt': '1 pinned', 'b.txt': 2, 'c.txt': 3 });
  });
});

describe('A cap', () => {
  startEachTestAfresh();

  it('limits a folder without counting as a cut, stays after a bad answer, and goes with an empty one', async () => {
    write({ 'docs/a.ts': code(400), 'docs/b.ts': code(300).replaceAll('value', 'other') });
    await run('add', uri());
    await run('setCap', uri('docs'), '1k');
    await run('setCap', uri('docs'), '50%');
    await eventually(() => assert.ok(reported('docs/a.ts')?.asAsked));
    assert.ok(reported('docs/a.ts')!.keptTokens + reported('docs/b.ts')!.keptTokens <= 1000);
    assert.ok(tokensOf(await copied()) < 1400);
    await run('setCap', uri('docs'), '');
    assert.ok((await copied()).includes(code(400)));
  });
});

describe('Prompts', () => {
  startEachTestAfresh();
  const FILE = '.github/prompts/house.prompt.md';
  afterEach(() => removeFolder(path.join(root.fsPath, '.github')));

  it('open the pack, within the budget', async () => {
    write({ 'a.ts': code(900) });
    writeFiles(root.fsPath, { [FILE]: `---\nmode: ask\n---\nHouse rules:${words(500)}` });
    await configure('prompts', { French: 'Answer in French.' });
    await configure('budget.tokens', 3000);
    await run('add', uri());
    await run('choosePrompts', ['review', 'French', 'house']);
    await run('choosePrompts', ['no such prompt']);
    const pack = await copied();
    assert.match(
      pack,
      /^<instructions>\nReview this code.*\n\nAnswer in French\.\n\nHouse rules:( word){500}\n/,
    );
    assert.ok(tokensOf(pack) <= 3000 && tokensOf(pack) >= 2850, `${tokensOf(pack)} tokens`);
    await run('preview');
    // The editor may still hold an earlier test's preview, which is brought up to date once in sight.
    await eventually(() => assert.equal(vscode.window.activeTextEditor!.document.getText(), pack));
  });

  it('follow their file, and say when it is gone', async () => {
    const fit = () => extension.exports.live.status.fit!;
    await createWatchedFolder(vscode.Uri.joinPath(root, FILE, '..'));
    write({ 'a.txt': words(1) });
    writeFiles(root.fsPath, { [FILE]: 'Short.' });
    await run('add', uri());
    await run('choosePrompts', 'house.prompt.md');
    await untilShown({ 'a.txt': 1 });
    await eventually(() => {
      writeFiles(root.fsPath, { [FILE]: words(800) });
      assert.ok(fit().report.tokens > 800);
    });
    rmSync(path.join(root.fsPath, FILE));
    assert.equal(await copied(), 'untouched');
    await eventually(() => assert.match(fit().problem!.message, /"house" does not exist/));
    await run('choosePrompts', []);
    await untilShown({ 'a.txt': 1 });
  });
});

describe('Copy in Parts', () => {
  startEachTestAfresh();

  it('gives every line as it was at the start, in parts within the size', async () => {
    write({ 'a.ts': code(300), 'b.ts': code(100).replaceAll('value', 'other') });
    await run('add', uri());
    assert.equal(await copiedBy('copyParts', 'many'), 'untouched');
    assert.equal(await copiedBy('copyParts', 10), 'untouched');
    const parts = [await copiedBy('copyParts', '1k')];
    write({ 'b.ts': 'changed since' });
    const count = Number(/Part 1 of (\d+)/.exec(parts[0])![1]);
    while (parts.length < count) parts.push(await copiedBy('copyNextPart'));
    assert.equal(await copiedBy('copyNextPart'), 'untouched');
    for (const part of parts) assert.ok(tokensOf(part) <= 1000);
    assert.equal(
      parts
        .join('')
        .match(/^export const .*\n/gm)!
        .join(''),
      code(300) + code(100).replaceAll('value', 'other'),
    );
  });

  it('ends with Clear', async () => {
    write({ 'a.ts': code(300) });
    await run('add', uri());
    await run('copyParts', 1000);
    await run('clear');
    assert.equal(await copiedBy('copyNextPart'), 'untouched');
  });
});

describe('Save to File', () => {
  startEachTestAfresh();

  it('writes what Copy gives, and keeps it out of the next pack', async () => {
    write({ 'a.txt': words(4) });
    await run('add', uri());
    const pack = await copied();
    await run('saveToFile', uri('pack.txt'));
    assert.equal(readFileSync(uri('pack.txt').fsPath, 'utf8'), pack);
    assert.equal(await copied(), pack);
    await eventually(() => assert.equal(shown()['pack.txt'], 'earlier-pack'));
  });

  it('also keeps out a map, and a file that was picked by name', async () => {
    write({ 'a.txt': words(4), 'picked.txt': 'old' });
    await run('add', [uri(), uri('picked.txt')]);
    await run('saveToFile', uri('picked.txt'));
    await run('toggleMapOnly');
    await run('saveToFile', uri('map.txt').fsPath);
    assert.ok(existsSync(uri('map.txt').fsPath));
    assert.doesNotMatch(await copied(), /map\.txt|picked\.txt/);
  });

  it('leaves the file alone when there is no pack', async () => {
    write({ 'a.ts': code(900), 'out/old.txt': 'old' });
    await configure('budget.tokens', 1000);
    await run('add', uri('a.ts'));
    await run('pin', uri('a.ts'));
    await run('saveToFile', uri('out/old.txt'));
    assert.equal(readFileSync(uri('out/old.txt').fsPath, 'utf8'), 'old');
  });
});
