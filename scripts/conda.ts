import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rm, symlink } from 'node:fs/promises';
import path from 'node:path';
import { userCacheFolder } from './paths';
import { findProgram, MissingToolError, runProgram } from './programs';

/** The environment that holds a package from conda-forge, installed on first use. `build` is a pattern. */
export async function ensureCondaPackage(name: string, version: string, build = '*'): Promise<string> {
  const link = path.join(userCacheFolder(), `${name}-${version}`);
  if (existsSync(link)) return link;
  if (process.platform === 'win32') {
    throw new MissingToolError(`${name} cannot be installed on Windows. Run this command in WSL.`);
  }
  const micromamba = findProgram('micromamba');
  if (!micromamba) {
    throw new MissingToolError(
      `micromamba is not on PATH. It is needed to install ${name} from conda-forge; see ` +
        'https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html',
    );
  }

  // An environment cannot be moved, so each run installs its own and the first to finish links to it.
  console.log(`Installing ${name} ${version} into ${userCacheFolder()}`);
  await mkdir(userCacheFolder(), { recursive: true });
  const attempt = await mkdtemp(`${link}-`);
  const prefix = path.join(attempt, 'env');
  try {
    const source = ['--override-channels', '--channel', 'conda-forge', `${name}=${version}=${build}`];
    await runProgram(micromamba, ['create', '--yes', '--quiet', '--prefix', prefix, ...source]);
    await symlink(prefix, link);
  } catch (error) {
    await rm(attempt, { recursive: true, force: true });
    if (!existsSync(link)) throw error;
  }
  return link;
}
