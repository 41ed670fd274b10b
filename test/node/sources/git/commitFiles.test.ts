import { join } from 'node:path';
import { expect, test } from 'vitest';
import { promptFor } from '../../../../src/engine/model/prompts';
import { originUri } from '../../../../src/engine/selection/origin';
import { add, setTicked } from '../../../../src/engine/selection/selection';
import { uriOfPath } from '../../../../src/node/platform/disk';
import { addCommitFiles } from '../../../../src/node/sources/git/commitFiles';
import { addGitLog } from '../../../../src/node/sources/git/gitLog';
import { savedSetOf, selectionOf } from '../../../../src/node/sources/sets/convert';
import { folderWith, runGit, writeFiles } from '../../../support/folders';
import { localPacker, type RequestOptions } from '../../../support/product';
import { fakeGithubToken } from '../../../support/secrets';
import { commit, diffRequest, onMain, textsOf } from './repositories';

function review(root: string, ref: string, options?: RequestOptions) {
  const request = diffRequest(root, { of: 'since', ref }, options);
  const folder = uriOfPath(root);
  const selection = addGitLog(addCommitFiles(request.selection, folder, ref), folder, {
    commits: 9,
    since: ref,
  });
  return { ...request, selection };
}

/** `feature` is not checked out, and `main` and the working files have moved on. */
function withFeature(files = { 'src/a.txt': 'two\n' } as Record<string, string>) {
  const root = onMain({ 'src/a.txt': 'one\n', 'b.txt': 'b\n' });
  runGit(root, 'checkout', '--quiet', '-b', 'feature');
  commit(root, files, 'Count on');
  runGit(root, 'checkout', '--quiet', 'main');
  commit(root, { 'b.txt': 'main\n' }, 'Elsewhere');
  writeFiles(root, { 'src/a.txt': 'working\n', 'new.txt': 'new\n' });
  return root;
}

test.each(['main..feature', 'main...feature', '..feature', 'feature^!'])(
  '%s is read from git alone',
  async (ref) => {
    const texts = await textsOf(review(withFeature(), ref));
    expect(texts).toEqual({
      'src/a.txt': 'two\n',
      'src/a.txt.diff': '--- a/src/a.txt\n+++ b/src/a.txt\n@@ -1,1 +1,1 @@\n-one\n+two\n',
      [`(commits of ${ref.replace('^!', '')})`]: expect.stringMatching(/^commit .*\n {2}Count on\n$/),
    });
  },
);

test('a folder below the top sees only its own files', async () => {
  const root = withFeature({ 'src/a.txt': 'two\n', 'b.txt': 'outside\n' });
  expect(Object.keys(await textsOf(review(join(root, 'src'), 'feature^!')))).toEqual([
    'a.txt',
    'a.txt.diff',
    '(commits of feature)',
  ]);
});

test('a first commit adds every file, but the edge of a shallow clone is no first commit', async () => {
  const root = withFeature();
  expect((await textsOf(review(root, 'main~1^!')))['b.txt.diff']).toContain('--- /dev/null');
  const shallow = folderWith();
  runGit(shallow, 'clone', '--quiet', '--depth=1', uriOfPath(root), '.');
  expect((await localPacker().pack(review(shallow, 'HEAD^!'))).problem?.message).toContain(
    'shallow clone lacks',
  );
});

test('past files are skipped, redacted and left out as present ones are', async () => {
  const token = fakeGithubToken();
  const root = withFeature({
    'src/a.txt': `${token}\n`,
    'b.txt': 'B\n',
    'c.txt': 'C\n',
    'x.log': 'x',
    id_rsa: 'k',
    'yarn.lock': 'l\n',
  });
  writeFiles(root, { '.gitignore': '*.log\n' });
  const request = review(root, 'feature^!');
  const files = originUri('files after feature');
  const unticked = setTicked(request.selection, [uriOfPath(join(root, 'b.txt')), `${files}/c.txt`], false);
  const texts = await textsOf({ ...request, selection: add(unticked, [`${files}/yarn.lock`]) });
  expect(texts).toMatchObject({
    ...{
      'b.txt': 'excluded',
      'b.txt.diff': 'excluded',
      'c.txt.diff': 'excluded',
      'x.log': 'ignored',
      'x.log.diff': 'ignored',
    },
    ...{ id_rsa: 'key-file', 'yarn.lock': 'l\n', 'yarn.lock.diff': expect.stringContaining('+l') },
  });
  expect(texts['src/a.txt']).toContain('REDACTED');
  expect(JSON.stringify(texts)).not.toContain(token);
});

test('the code around a hunk is kept in the past file, and not in the working one', async () => {
  const lines = Array.from({ length: 400 }, (_, n) => `export const value${n} = compute(${n});\n`).join('');
  const root = onMain({ 'a.ts': lines });
  commit(root, { 'a.ts': lines.replace('(250)', '(-1)') });
  const { report } = await localPacker().pack(
    review(root, 'HEAD^!', { picks: ['a.ts'], settings: { budget: 2000 } }),
  );
  const withDeductions = report.files.filter(({ deductions }) => deductions?.length);
  expect(withDeductions.map(({ path }) => path)).toEqual(['(files after HEAD)/a.ts']);
});

test('the review prompt numbers the lines of files, and not of diffs', async () => {
  const request = review(withFeature(), 'feature^!');
  const { text } = await localPacker().pack({ ...request, prompts: [promptFor('review')] });
  expect(text).toContain('\n1|two\n');
  expect(text).toContain('\n-one\n+two\n');
  expect((await localPacker().pack({ ...request, prompts: [promptFor('explain')] })).text).not.toContain(
    '1|',
  );
});

test('a review of commits can be saved as a set', () => {
  const { selection } = review('/shop', 'v1..v2');
  const { set } = savedSetOf(selection, uriOfPath('/shop'));
  expect(set.include).toContainEqual({ filesAfter: 'v1..v2' });
  expect(selectionOf(set, uriOfPath('/shop'))).toEqual(selection);
});
