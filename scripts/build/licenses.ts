import { readdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import { ROOT } from '../paths';

const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/;
const LICENSE_FILE = /^(licen[cs]e|copying|notice|third.?party)/i;

/** Holds the licence of each package that is published without one, as NAME.txt with `+` for `/`. */
const SUPPLIED_LICENSES = 'scripts/build/licenses';

interface Manifest {
  readonly name: string;
  readonly version: string;
  readonly license?: string;
}

/** The licence of every package that one of `shippedFiles` (relative to the checkout) comes from. */
export async function licenseTexts(shippedFiles: readonly string[]): Promise<string> {
  const folders = new Set(shippedFiles.flatMap((file) => PACKAGE_FOLDER.exec(file)?.[0] ?? []));
  const notices = await Promise.all([...folders].sort().map((folder) => notice(path.join(ROOT, folder))));
  const intro = 'Context Fit includes code or data from the following packages.';
  return `${[intro, ...notices].join(`\n\n${'-'.repeat(80)}\n\n`)}\n`;
}

async function notice(folder: string): Promise<string> {
  const manifest = await readFile(path.join(folder, 'package.json'), 'utf8');
  const { name, version, license } = JSON.parse(manifest) as Manifest;
  const files = (await readdir(folder, { withFileTypes: true }))
    .filter((entry) => entry.isFile() && LICENSE_FILE.test(entry.name))
    .map((entry) => path.join(folder, entry.name));
  const texts = await Promise.all(
    files.length > 0 ? files.sort().map((file) => readFile(file, 'utf8')) : [suppliedLicense(name)],
  );
  const heading = license ? `${name} ${version} (${license})` : `${name} ${version}`;
  return [heading, ...texts.map((text) => text.trim())].join('\n\n');
}

async function suppliedLicense(packageName: string): Promise<string> {
  const file = `${SUPPLIED_LICENSES}/${packageName.replace('/', '+')}.txt`;
  return readFile(path.join(ROOT, file), 'utf8').catch(() => {
    throw new Error(`${packageName} is shipped but has no licence file. Save its licence as ${file}.`);
  });
}
