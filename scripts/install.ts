import { existsSync } from 'node:fs';
import { ensureCondaPackage } from './conda';
import { findProgram, MissingToolError, runProgram } from './programs';

const CODE_SERVER_VERSION = '4.114.0';

/** The conda environment that holds code-server, installed on first use. */
export function ensureCodeServer(): Promise<string> {
  return ensureCondaPackage('code-server', CODE_SERVER_VERSION);
}

/** The path of a Chromium, installed by apt where we are root on Debian. */
export async function ensureChromium(): Promise<string> {
  const chosen = process.env.CONTEXT_FIT_CHROMIUM;
  if (chosen && !existsSync(chosen)) throw new Error(`CONTEXT_FIT_CHROMIUM names no file: ${chosen}`);
  if (chosen) return chosen;

  if (!findChromium() && process.getuid?.() === 0 && existsSync('/etc/debian_version')) {
    console.log('Installing Chromium with apt-get');
    const options = { env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } };
    await runProgram('apt-get', ['update', '-qq'], options);
    await runProgram('apt-get', ['install', '-qq', '--no-install-recommends', 'chromium'], options);
  }
  const found = findChromium();
  if (!found) {
    throw new MissingToolError(
      'Chromium is missing. Install Chromium or Chrome (on Debian: sudo apt-get install chromium), ' +
        'or set CONTEXT_FIT_CHROMIUM to its executable.',
    );
  }
  return found;
}

function findChromium(): string | undefined {
  const macApps = ['Chromium', 'Google Chrome'].map(
    (app) => `/Applications/${app}.app/Contents/MacOS/${app}`,
  );
  return findProgram('chromium', 'chromium-browser', 'google-chrome') ?? macApps.find(existsSync);
}
