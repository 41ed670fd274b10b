// Usage: node scripts/bootstrap.mjs SCRIPT [ARGUMENT…]
// Installs the dependencies if need be, then runs the script. It must work before any dependency is installed.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { pathToFileURL } from 'node:url';

const root = path.resolve(import.meta.dirname, '..');

if (!dependenciesAreInstalled()) {
  console.log('Installing dependencies with npm ci');
  // The shell finds npm.cmd on Windows. NODE_ENV=production would otherwise leave every dependency out.
  const { status } = spawnSync('npm ci --include=dev --no-audit --no-fund', {
    cwd: root,
    shell: true,
    stdio: 'inherit',
  });
  if (status !== 0) process.exit(status ?? 1);
}

// The script runs in this process, so it gets the signals and sets the exit code.
const [script] = process.argv.splice(2, 1);
const file = path.resolve(root, script);
if (file.endsWith('.ts')) {
  const require = createRequire(import.meta.url);
  require('tsx/cjs');
  require(file);
} else {
  await import(pathToFileURL(file).href);
}

/** Compares versions on disk with the lock file; file times change with every checkout. */
function dependenciesAreInstalled() {
  const { packages } = readJson('package-lock.json');
  return Object.entries(packages).every(([folder, locked]) => {
    if (folder === '') return true;
    const manifest = path.join(folder, 'package.json');
    if (!existsSync(path.join(root, manifest))) return locked.optional === true;
    return readJson(manifest).version?.replace(/^v|\+.*/g, '') === locked.version;
  });
}

function readJson(file) {
  return JSON.parse(readFileSync(path.join(root, file), 'utf8').trim());
}
