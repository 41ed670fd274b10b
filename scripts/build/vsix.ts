import { createVSIX, listFiles, PackageManager } from '@vscode/vsce';
import { cp, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { ROOT } from '../paths';
import { build } from './build';

/** Packages a fresh build in a folder of its own, so that nothing left over in dist/ gets in. */
export async function writeVsix(packagePath: string): Promise<void> {
  const stage = await mkdtemp(path.join(tmpdir(), 'context-fit-vsix-'));
  try {
    await stageExtension(stage);
    await createVSIX({
      cwd: stage,
      packagePath,
      dependencies: false,
      // There is no public repository for links to lead to, and the page has none.
      allowMissingRepository: true,
      rewriteRelativeLinks: false,
    });
  } finally {
    await rm(stage, { recursive: true });
  }
}

/** Fills `stage` with the files that .vscodeignore allows, the extension's page and a fresh build. */
export async function stageExtension(stage: string): Promise<void> {
  const allowed = await listFiles({ cwd: ROOT, packageManager: PackageManager.None });
  for (const file of ['.vscodeignore', ...allowed.filter((name) => !name.startsWith('dist/'))]) {
    await cp(path.join(ROOT, file), path.join(stage, file));
  }
  await cp(path.join(ROOT, 'scripts/build/extensionPage.md'), path.join(stage, 'README.md'));
  await build(path.join(stage, 'dist'));
}
