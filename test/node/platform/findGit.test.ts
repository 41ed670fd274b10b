import { chmodSync } from 'node:fs';
import { delimiter, join, relative } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { uriOfPath } from '../../../src/node/platform/disk';
import { findGit } from '../../../src/node/platform/findGit';
import { Repository } from '../../../src/node/platform/repository';
import { folderWith, repositoryWith } from '../../support/folders';
import { outcomes } from '../../support/product';

function gitThat(script: string) {
  const path = join(folderWith({ git: `#!/bin/sh\n${script}\n` }), 'git');
  chmodSync(path, 0o755);
  return path;
}

describe.skipIf(process.platform === 'win32')('finding git', () => {
  test('only a program at an absolute path counts', () => {
    const [near, far, chosen] = [gitThat(''), gitThat(''), gitThat('')];
    const unfit = [relative('.', join(near, '..')), '', folderWith({ git: '' }), folderWith({ 'git/a': '' })];
    vi.stubEnv('PATH', [...unfit, join(far, '..')].join(delimiter));
    onTestFinished(() => void vi.unstubAllEnvs());
    expect(findGit()).toBe(far);
    expect(findGit([relative('.', near), join(far, 'none')])).toBe(far);
    expect(findGit([join(far, 'none'), chosen])).toBe(chosen);
  });

  test('the chosen git serves commands and the walk', async () => {
    const root = repositoryWith({ 'a.txt': 'a', 'b.txt': 'b' });
    const gitPaths = [gitThat('printf b.txt')];
    const repository = await Repository.open(uriOfPath(root), { trusted: true, gitPaths });
    expect(await repository.run(['status'])).toBe('b.txt');
    expect(await outcomes(root, { workspace: { gitPaths } })).toEqual({
      'a.txt': 'ignored',
      'b.txt': 'packed',
    });
  });
});
