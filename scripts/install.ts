// The programs that tests and `npm start` need and that npm does not bring. Each is installed on first use.
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rm, symlink } from 'node:fs/promises';
import path from 'node:path';
import { userCacheFolder } from './paths';
import { findProgram, MissingToolError, runProgram } from './programs';

const CODE_SERVER_VERSION = '4.114.0';
const LLAMA_CPP_VERSION = '9222';
const WINDOWS_NODE_VERSION = '20.20.0';

/** The conda environment that holds code-server. */
export function ensureCodeServer(): Promise<string> {
  return ensureCondaPackage('code-server', CODE_SERVER_VERSION);
}

/** The path of llama.cpp's server. */
export async function ensureLlamaServer(): Promise<string> {
  return path.join(
    await ensureCondaPackage('llama.cpp', LLAMA_CPP_VERSION, { build: 'cpu*' }),
    'bin',
    'llama-server',
  );
}

/** The path of a Chromium, installed by apt where we are root on Debian. */
export async function ensureChromium(): Promise<string> {
  const chosen = process.env.CONTEXT_FIT_CHROMIUM;
  if (chosen && !existsSync(chosen)) throw new Error(`CONTEXT_FIT_CHROMIUM names no file: ${chosen}`);
  if (chosen) return chosen;

  if (!findChromium()) await installWithApt('chromium');
  const found = findChromium();
  if (!found) {
    throw new MissingToolError(
      'Chromium is missing. Install Chromium or Chrome (on Debian: sudo apt-get install chromium), ' +
        'or set CONTEXT_FIT_CHROMIUM to its executable.',
    );
  }
  return found;
}

/** The command that starts Windows' Node under Wine, and the environment that it needs. */
export async function ensureWindowsNode(): Promise<{ wine: string; node: string; env: NodeJS.ProcessEnv }> {
  if (!findProgram('wine')) await installWithApt('wine', 'wine64');
  const wine = findProgram('wine');
  if (!wine) throw new MissingToolError('Wine is missing. On Debian: sudo apt-get install wine wine64');
  const folder = await ensureCondaPackage('nodejs', WINDOWS_NODE_VERSION, { platform: 'win-64' });

  const prefix = path.join(userCacheFolder(), 'wine');
  // The overrides keep Wine from offering to download .NET and a browser engine.
  const env = { ...process.env, WINEPREFIX: prefix, WINEDEBUG: '-all', WINEDLLOVERRIDES: 'mscoree,mshtml=' };
  // This also makes the prefix. Node refuses to start on Wine's default, Windows 7.
  await runProgram(wine, ['winecfg', '-v', 'win10'], { env, stdio: 'ignore' });
  return { wine, node: path.join(folder, 'node.exe'), env };
}

/** Does nothing unless we are root on Debian. */
async function installWithApt(...packages: string[]): Promise<void> {
  if (process.getuid?.() !== 0 || !existsSync('/etc/debian_version')) return;
  console.log(`Installing ${packages.join(', ')} with apt-get`);
  const options = { env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } };
  await runProgram('apt-get', ['update', '-qq'], options);
  await runProgram('apt-get', ['install', '-qq', '--no-install-recommends', ...packages], options);
}

function findChromium(): string | undefined {
  const macApps = ['Chromium', 'Google Chrome'].map(
    (app) => `/Applications/${app}.app/Contents/MacOS/${app}`,
  );
  return findProgram('chromium', 'chromium-browser', 'google-chrome') ?? macApps.find(existsSync);
}

/** The environment that holds a package from conda-forge. `build` is a pattern. For another `platform`, it is alone there. */
async function ensureCondaPackage(
  name: string,
  version: string,
  { build = '*', platform }: { build?: string; platform?: string } = {},
): Promise<string> {
  const link = path.join(userCacheFolder(), [name, version, platform].filter(Boolean).join('-'));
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
    if (platform) source.push('--platform', platform, '--no-deps');
    await runProgram(micromamba, ['create', '--yes', '--quiet', '--prefix', prefix, ...source]);
    await symlink(prefix, link);
  } catch (error) {
    await rm(attempt, { recursive: true, force: true });
    if (!existsSync(link)) throw error;
  }
  return link;
}
