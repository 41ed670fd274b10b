import { readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { SummaryCache } from '../../../../src/node/documents/cache/summaryCache';
import { DISK } from '../../../../src/node/platform/disk';
import { LIMITS } from '../../../../src/node/platform/limits';
import { ListingCache } from '../../../../src/node/sources/files/listingCache';
import { folderWith, repositoryWith, runGit, writeFiles } from '../../../support/folders';
import { DIST, requestFor } from '../../../support/product';

const MANY = Object.fromEntries(Array.from({ length: 2_000 }, (_, n) => [`many/${n}.txt`, '']));

/** As in a new process. */
async function listed(request, folder?: string) {
  const list = vi.fn(DISK.list);
  const cache = folder === undefined ? undefined : new SummaryCache(folder, DIST);
  const listings = new ListingCache({ ...DISK, list }, LIMITS);
  const found = await listings.of(request, true, undefined, cache);
  const walked = list.mock.calls.length > 0;
  await cache?.flush();
  return { found, notices: listings.notices, walked };
}

test('a stored listing spares the walk, yet follows each change', { timeout: 120_000 }, async () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  const [cache, outside] = [folderWith(), folderWith({ excludes: 'e.txt\n' })];
  const files = ['a', 'b', 'c', 'd', 'e', 'f', 'g'].map((name) => [`src/deep/${name}.txt`, '']);
  const root = repositoryWith({
    ...MANY,
    ...Object.fromEntries(files),
    '.gitignore': '*.o\n',
    'kept.o': '',
    'objects/deep/a.o': '',
  });
  runGit(root, 'add', '-f', 'kept.o');
  let request = requestFor(root);
  const changes: Record<string, () => unknown> = {
    'a new file': () => writeFiles(root, { 'src/deep/new.txt': '' }),
    'a deletion': () => rmSync(join(root, 'src/deep/a.txt')),
    'an edited .gitignore': () => writeFiles(root, { '.gitignore': '*.o\nb.txt\n' }),
    'a new .gitignore': () => writeFiles(root, { 'src/.gitignore': 'c.txt\n' }),
    'info/exclude': () => writeFiles(root, { '.git/info/exclude': 'd.txt\n' }),
    'a setting of git in the environment'() {
      vi.stubEnv('GIT_CONFIG_COUNT', '1');
      vi.stubEnv('GIT_CONFIG_KEY_0', 'core.excludesFile');
      vi.stubEnv('GIT_CONFIG_VALUE_0', join(outside, 'excludes'));
    },
    'the excludes file that it names': () => writeFiles(outside, { excludes: 'f.txt\n' }),
    'an ignored file that is no longer tracked': () => runGit(root, 'rm', '--cached', '-f', 'kept.o'),
    'a new file deep among ignored ones': () => writeFiles(root, { 'objects/deep/z.txt': '' }),
    'a renamed folder': () => renameSync(join(root, 'src/deep'), join(root, 'src/other')),
    'an exclusion': () =>
      (request = { ...request, skipRules: { exclude: ['g.txt'], detectGenerated: true } }),
    'a new .contextfitignore': () => writeFiles(root, { 'src/.contextfitignore': 'new.txt\n' }),
  };
  for (const [name, change] of Object.entries(changes)) {
    // A listing is not stored while its files are new.
    await vi.waitFor(async () => expect((await listed(request, cache)).walked).toBe(false), {
      timeout: 10_000,
    });
    const { found } = await listed(request, cache);
    expect(found, `before ${name}`).toEqual((await listed(request)).found);
    change();
    const after = await listed(request, cache);
    expect(after.found, name).not.toEqual(found);
    expect(after, name).toEqual(await listed(request));
  }
});

test.each(['many/77.*', '*.{one,two}'])(
  'the line %s of an ignore file stays out of the cache, and in the report',
  async (line) => {
    const [root, cache] = [folderWith({ ...MANY, '.contextfitignore': `${line}\n` }), folderWith()];
    const later = Date.now() + 100;
    await vi.waitFor(() => expect(Date.now()).toBeGreaterThan(later));
    const first = await listed(requestFor(root), cache);
    expect(JSON.stringify(first)).toContain(line);
    expect(await listed(requestFor(root), cache)).toEqual(first);
    expect(
      readdirSync(cache)
        .map((name) => readFileSync(join(cache, name), 'latin1'))
        .join(),
    ).not.toContain(line);
  },
);
