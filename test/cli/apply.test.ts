import {
  chmodSync,
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { join } from 'node:path';
import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { type Files, folderWith, repositoryWith, runGit, writeFiles } from '../support/folders';
import { cli } from '../support/product';
import { fakeGithubToken } from '../support/secrets';

const block = (path, before, after) =>
  `${path}\n\`\`\`\n<<<<<<< SEARCH\n${before}${before && '\n'}=======\n${after}\n>>>>>>> REPLACE\n\`\`\`\n`;
const patch = (...lines) => ['*** Begin Patch', ...lines, '*** End Patch', ''].join('\n');
const code = (count) =>
  Array.from({ length: count }, (_, n) => `export const value${n} = compute(${n});\n`).join('');

function project(files: Files) {
  const [folder, cache] = [repositoryWith(files), folderWith()];
  const run = (args: string[], input = '') =>
    cli(folder, args, { input, env: { ...process.env, XDG_CACHE_HOME: cache } });
  const cached = () =>
    readdirSync(cache, { recursive: true, encoding: 'utf8' })
      .map((name) => join(cache, name))
      .filter((path) => statSync(path).isFile());
  return {
    folder,
    run,
    cached,
    apply: (answer: string, ...flags: string[]) => run(['apply', ...flags], answer),
    text: (name: string) => readFileSync(join(folder, name), 'utf8'),
    has: (name: string) => existsSync(join(folder, name)),
  };
}

describe('apply', () => {
  test('changes, creates, moves and deletes, once, and --undo restores it all', () => {
    const { folder, apply, text, has } = project({
      'a.txt': 'one\ntwo\n',
      'old.sh': 'echo old\n',
      'gone.sh': 'echo gone\n',
    });
    for (const name of ['old.sh', 'gone.sh']) chmodSync(join(folder, name), 0o750);
    const answer = patch(
      ...['*** Update File: a.txt', '@@', ' one', '-two', '+2', '*** Add File: deep/er/new.txt', '+new'],
      ...[
        '*** Update File: old.sh',
        '*** Move to: bin/new.sh',
        '@@',
        '-echo old',
        '+echo new',
        '*** Delete File: gone.sh',
      ],
    );
    expect(apply(answer, '--dry-run').out).toContain('would change a.txt (+1 -1)\n');
    expect(text('a.txt')).toBe('one\ntwo\n');
    expect(apply(answer)).toMatchObject({
      code: 0,
      out: 'changed a.txt (+1 -1)\ncreated deep/er/new.txt (+1 -0)\nmoved old.sh to bin/new.sh (+1 -1)\ndeleted gone.sh (+0 -1)\n',
    });
    expect(['a.txt', 'deep/er/new.txt', 'bin/new.sh'].map(text)).toEqual(['one\n2\n', 'new\n', 'echo new\n']);
    expect(statSync(join(folder, 'bin/new.sh')).mode & 0o777).toBe(0o750);
    expect(apply(answer)).toMatchObject({ code: 0, out: '', err: expect.stringContaining('already') });

    expect(apply('', '--undo').out).toBe(
      'restored a.txt\nrestored deep/er/new.txt\nrestored old.sh\nrestored gone.sh\n',
    );
    expect(['a.txt', 'old.sh', 'gone.sh'].map(text)).toEqual(['one\ntwo\n', 'echo old\n', 'echo gone\n']);
    expect(statSync(join(folder, 'gone.sh')).mode & 0o777).toBe(0o750);
    expect(['deep', 'bin'].map(has)).toEqual([false, false]);
    expect(apply('', '--undo')).toMatchObject({ code: 1, err: expect.stringContaining('nothing to undo') });
  });

  test('--undo leaves every file alone once one has changed again', () => {
    const { folder, apply, text } = project({ 'a.txt': 'one\n', 'b.txt': 'two\n' });
    apply(block('a.txt', 'one', 'first') + block('b.txt', 'two', 'second'));
    writeFiles(folder, { 'a.txt': 'mine\n' });
    expect(apply('', '--undo')).toMatchObject({ code: 1, err: expect.stringContaining('a.txt has changed') });
    expect(['a.txt', 'b.txt'].map(text)).toEqual(['mine\n', 'second\n']);
    rmSync(join(folder, 'a.txt'));
    expect(apply('', '--undo').err).toContain('a.txt has been moved or deleted');
  });

  test('is all or nothing, unless --partial, and quotes the nearest lines', () => {
    const { apply, text } = project({ 'a.txt': 'one\n', 'b.ts': code(9) });
    const answer = block('a.txt', 'one', 'first') + block('b.ts', 'export const value5 = other(5);', 'x');
    expect(apply(answer)).toMatchObject({
      code: 1,
      out: '',
      err: expect.stringContaining('6|export const value5 = compute(5);'),
    });
    expect(text('a.txt')).toBe('one\n');
    const { code: exit, out } = apply(answer, '--partial', '--json');
    expect([exit, text('a.txt')]).toEqual([1, 'first\n']);
    expect(JSON.parse(out)).toMatchObject({
      written: true,
      changes: [{ path: 'a.txt', kind: 'change' }],
      refused: [{ path: 'b.ts' }],
      repairRequest: expect.stringMatching(/Do not repeat those to a\.txt[^]*value5 = compute\(5\)/),
    });
  });

  test('quotes places that overlap once', () => {
    const { apply } = project({ 'a.txt': 'same\nsame\nsame\n' });
    expect(apply(block('a.txt', 'same\nsame', 'x')).err.match(/\d\|same/g)).toEqual([
      '1|same',
      '2|same',
      '3|same',
    ]);
  });

  test('puts back what it wrote when a later write fails', () => {
    const { apply, text, has } = project({ 'a.txt': 'one\n' });
    const answer =
      block('a.txt', 'one', 'first') + block('new/b.txt', '', 'b') + block('new/b.txt/c.txt', '', 'c');
    expect(apply(answer)).toMatchObject({ code: 1, err: expect.stringContaining('No file was changed') });
    expect([text('a.txt'), has('new')]).toEqual(['one\n', false]);
  });

  test.each([
    ['UTF-8 with a mark, and CRLF', (text) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`)],
    ['UTF-16', (text) => iconv.encode(text, 'utf-16le', { addBOM: true })],
    ['big-endian UTF-16', (text) => iconv.encode(text, 'utf-16be', { addBOM: true })],
    ['Windows-1252', (text) => iconv.encode(text, 'windows-1252')],
    ['no final line break', (text) => Buffer.from(text.trimEnd())],
    ['mixed line ends', (text) => Buffer.from(text.replace('\n', '\r\n'))],
  ])('keeps %s', (_, stored) => {
    const [before, after] = ['le café est prêt\nà bientôt\nfin\n', 'le café est prêt\nà bientôt\nété\n'].map(
      stored,
    );
    const { folder, apply } = project({ 'a.txt': before });
    expect(apply(block('a.txt', 'fin', 'été')).code).toBe(0);
    expect(readFileSync(join(folder, 'a.txt'))).toEqual(after);
    apply('', '--undo');
    expect(readFileSync(join(folder, 'a.txt'))).toEqual(before);
  });

  test.each([
    ['../out.txt', 'outside the workspace'],
    ['src/../../out.txt', 'outside the workspace'],
    ['~/out.txt', 'outside the workspace'],
    ['.git/hooks/run.sh', 'inside .git'],
    ['.GIT/a.txt', 'inside .git'],
    ['hooks/run.sh', 'inside .git'],
    ['out/new.txt', 'leads out of the workspace'],
    ['dangling.txt', 'leads nowhere'],
  ])('does not write %s', (path, reason) => {
    const outside = folderWith();
    const { folder, apply } = project({ 'src/a.txt': 'a\n' });
    symlinkSync(outside, join(folder, 'out'));
    symlinkSync(join(outside, 'none.txt'), join(folder, 'dangling.txt'));
    symlinkSync('.git', join(folder, 'hooks'));
    for (const answer of [
      patch(`*** Add File: ${path}`, '+x'),
      patch('*** Update File: src/a.txt', `*** Move to: ${path}`),
    ])
      expect(apply(answer)).toMatchObject({ code: 1, out: '', err: expect.stringContaining(reason) });
    expect(readdirSync(outside)).toEqual([]);
  });

  test.each([
    [
      'a.ipynb',
      JSON.stringify({ nbformat: 4, cells: [{ cell_type: 'code', source: 'one = 1' }] }),
      'notebook',
    ],
    ['a.txt', Buffer.concat([Buffer.from('ééé ééé\none = 1\n'), Buffer.from([0xff])]), 'bytes that are not'],
    ['a.txt', iconv.encode('le café est prêt\none = 1\n', 'windows-1252'), 'lacks'],
    ['a.bin', Buffer.from('\0\0\0\x01one = 1\n\0\0'), 'not a text file'],
  ])('refuses what it could not write back: %s, %#', (name, content, reason) => {
    const { folder, apply } = project({ [name]: content });
    expect(apply(block(name, 'one = 1', 'one = "一"'))).toMatchObject({
      code: 1,
      err: expect.stringContaining(reason),
    });
    expect(readFileSync(join(folder, name))).toEqual(Buffer.from(content));
  });

  test('finds a file by the end of its path, unless several have it', () => {
    const { apply, run, text } = project({ 'src/a.ts': 'one\n', 'x/b.ts': 'one\n', 'y/b.ts': 'one\n' });
    expect(apply(block('a.ts', 'one', 'first')).out).toBe('changed src/a.ts (+1 -1)\n');
    expect(apply(block('b.ts', 'one', 'first')).err).toContain('Several files have this name');
    run(['pack', 'y']);
    apply(block('b.ts', 'one', 'first'));
    expect(['x/b.ts', 'y/b.ts'].map(text)).toEqual(['one\n', 'first\n']);
  });

  test('quotes no line of a file that is kept out', () => {
    const { apply } = project({ '.contextfitignore': 'private.txt\n', 'private.txt': 'my own words\n' });
    const { code: exit, out, err } = apply(block('private.txt', 'my other words', 'x'), '--json');
    expect(exit).toBe(1);
    expect(out + err).not.toContain('my own words');
  });

  test('resolves markers and redactions against the version that was sent, and stores no secret', () => {
    const token = fakeGithubToken();
    const original = `export const token = '${token}';\n${code(600)}`;
    const { folder, run, apply, text, cached } = project({ 'a.ts': original });
    const pack = run(['pack', 'a.ts', '--budget', '1500']).out;
    expect(pack).toMatch(/Never return markers.*\[REDACTED: kind\] hides a secret[^]*omitted\]/);
    const mine = (all) => all.replace('export const value300 ', '// mine\n$&');
    writeFiles(folder, { 'a.ts': mine(original) });
    const theirs = (all) => all.replace('const token', 'const key').replace('compute(1)', 'compute(-1)');
    expect(apply(theirs(pack)).code).toBe(0);
    expect(text('a.ts')).toBe(theirs(mine(original)));
    const [record] = cached().filter((path) => path.includes('sent'));
    expect(readFileSync(record, 'utf8')).not.toMatch(/ghp_|compute/);
    expect(new Set(cached().map((path) => statSync(path).mode & 0o777))).toEqual(new Set([0o600]));
  });

  test('says when an answer has no edits, and when it is used wrongly', () => {
    const { apply, run } = project({ 'a.txt': 'one\n' });
    expect(apply('Try this:\n```js\nrun();\n```\n')).toMatchObject({
      code: 1,
      err: expect.stringMatching(/no edits.*1 code block/),
    });
    expect([run(['apply', 'none.md']).code, apply('', '--undo', '--partial').code]).toEqual([2, 2]);
  });
});

describe('pack --follow-up', () => {
  const FILES = {
    'a.ts': code(600),
    'b.ts': `${code(300)}function refundOrder() {\n  return ledger.reverse();\n}\n${code(300)}`,
  };
  const PACK = ['pack', '--budget', '2000', '--task', 'Explain value2'];

  test('gives each change once, and says when nothing is new', () => {
    const { folder, run } = project(FILES);
    expect(run([...PACK, '--follow-up']).err).toContain('this is a full one');
    expect(run([...PACK, '--follow-up'])).toMatchObject({
      code: 1,
      out: '',
      err: expect.stringContaining('Nothing is new'),
    });
    writeFiles(folder, { 'a.ts': FILES['a.ts'].replace('compute(400)', 'changed(400)') });
    const first = run([...PACK, '--follow-up']);
    expect(first.out).toMatch(/a\.ts: changed line 401[^]*value400 = changed/);
    expect(first.out).not.toMatch(/b\.ts|value2 |Explain/);
    expect(first.err).toContain("The conversation's 2 packs");
    writeFiles(folder, { 'c.ts': 'const fresh = 1;\n' });
    const second = run([...PACK, '--follow-up']).out;
    expect([second.includes('const fresh'), second.includes('changed(400)')]).toEqual([true, false]);
  });

  test('gives what a new task needs beyond the lines that were sent', () => {
    const { run } = project(FILES);
    const sent = run(PACK).out;
    const { out } = run([
      'pack',
      '--budget',
      '2000',
      '--task',
      'Why does refundOrder reverse the ledger?',
      '--follow-up',
    ]);
    expect([sent, out].map((text) => text.includes('ledger.reverse()'))).toEqual([false, true]);
    const linesOfA = (text) => /<file path="a.ts">([^]*?)<\/file>/.exec(text)?.[1].match(/^export.*/gm) ?? [];
    expect(linesOfA(out).filter((line) => linesOfA(sent).includes(line))).toEqual([]);
  });

  test('admits the changes that do not fit, and has them in the next ones', () => {
    const { folder, run } = project({ 'a.ts': code(120) });
    run(['pack']);
    writeFiles(folder, { 'a.ts': code(120).replace(/compute(?=\(\d*[05]\))/g, 'changed') });
    const next = () => run(['pack', '--follow-up', '--budget', '700']);
    const turns = [next()];
    expect(turns[0].out).toMatch(/Not all the changed lines fit[^]*a\.ts: changed in 24 places/);
    while (turns.length < 5 && turns.at(-1)!.err.includes('Not all the changes fit')) turns.push(next());
    expect(new Set(turns.flatMap(({ out }) => out.match(/changed\(\d+\)/g) ?? [])).size).toBe(24);
    expect(turns.at(-1)!.out).not.toContain('Not all');
    expect(next().err).toContain('Nothing is new');
  });

  test('fits its notes on many files into a small budget', () => {
    const files = (text) => Object.fromEntries(Array.from({ length: 60 }, (_, n) => [`file${n}.ts`, text]));
    const { folder, run } = project(files(code(16)));
    run(['pack']);
    writeFiles(folder, files(code(16).replace(/compute(?=\(\d*[02468]\))/g, 'changed')));
    expect(run(['pack', '--follow-up', '--budget', '1000']).out).toMatch(
      /files not named here changed[^]*changed\(0\)/,
    );
  });

  test('names a file that was moved and changed, with only the change, and one that is gone', () => {
    const { folder, run } = project({ 'a.ts': code(100), 'b.txt': 'one\n' });
    run(['pack']);
    for (const name of ['a.ts', 'b.txt']) rmSync(join(folder, name));
    writeFiles(folder, { 'lib/c.ts': code(100).replace('compute(50)', 'changed(50)') });
    const { out } = run(['pack', '--follow-up']);
    expect(out).toContain('a.ts is now lib/c.ts.\nb.txt is gone.\nlib/c.ts: changed line 51.\n');
    expect(out.match(/^export/gm)).toHaveLength(7);
  });

  test('does not take the files of a renamed folder for new ones, shown or not', () => {
    const files = Array.from({ length: 40 }, (_, n) => [`old/f${n}.ts`, code(60 + n)]);
    const { folder, run } = project(Object.fromEntries(files));
    expect(run(['pack', '--budget', '1500']).err).toContain('only listed');
    renameSync(join(folder, 'old'), join(folder, 'new'));
    const { out } = run(['pack', '--budget', '1500', '--follow-up']);
    expect(out).toMatch(/old\/f\d+\.ts is now new\/[^]*These have new paths/);
    expect(out).not.toContain('<file');
  });

  test('does not vouch for a file that is no longer selected', () => {
    const { folder, run } = project({ 'a.txt': 'one\n', 'b.txt': 'two\n' });
    run(['pack', 'a.txt']);
    writeFiles(folder, { 'a.txt': 'first\n' });
    expect(run(['pack', 'b.txt', '--follow-up']).out).toContain('Not checked for changes: a.txt.');
    expect(run(['pack', '--follow-up']).out).toMatch(/a\.txt: changed line 1[^]*first/);
  });

  test("gives another run's output whole, and names a diff that was taken back", () => {
    const { folder, run } = project({ 'a.txt': 'one\n' });
    runGit(folder, 'add', '.');
    runGit(folder, 'commit', '--quiet', '--message', 'Start');
    const log = (result) => `${code(20)}${result}\n`;
    writeFiles(folder, { 'a.txt': 'first\n' });
    run(['pack', '--log', '-', '--diff'], log('FAIL'));
    writeFiles(folder, { 'a.txt': 'one\n' });
    const { out } = run(['pack', '--log', '-', '--diff', '--follow-up'], log('PASS'));
    expect(out).toContain(log('PASS'));
    expect(out).toMatch(/a\.txt\.diff is no longer included[^]*\(stdin\): this replaces the earlier one/);
  });

  test('starts afresh when the record is damaged', () => {
    const { run, cached } = project(FILES);
    run(PACK);
    writeFiles('/', { [cached()[0]]: '{"version":1,"files":[{' });
    expect(run([...PACK, '--follow-up'])).toMatchObject({
      code: 0,
      err: expect.stringContaining('this is a full one'),
    });
  });
});

test('--files-from takes a bare name for the file that the last pack held', () => {
  const { run } = project({ 'x/b.ts': 'const x = 1;\n', 'y/b.ts': 'const y = 1;\n' });
  run(['pack', 'y']);
  expect(run(['pack', '--files-from', '-'], 'Please send b.ts:1-1.').out).toContain('<file path="y/b.ts">');
});

test('the prompt "edit" asks for search/replace blocks, unless a prompt file has that name', () => {
  const { folder, run } = project({ 'a.txt': 'one\n' });
  expect(run(['pack', 'a.txt', '--prompt', 'edit']).out).toContain('<<<<<<< SEARCH');
  writeFiles(folder, { '.github/prompts/edit.prompt.md': 'Edit it my way.\n' });
  expect(run(['pack', 'a.txt', '--prompt', 'edit']).out).toMatch(/^<instructions>\nEdit it my way.\n</);
});
