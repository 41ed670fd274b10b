import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

export type Files = Record<string, string | Uint8Array>;

/** A fresh git repository, named `workspace`, that holds `files`. */
export function createWorkspace(parent: string, files: Files = {}) {
  const folder = path.join(parent, 'workspace');
  mkdirSync(folder);
  execFileSync('git', ['init', '--quiet'], { cwd: folder });
  writeFiles(folder, files);
  return folder;
}

export function writeFiles(folder: string, files: Files) {
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), contents);
  }
}

export function createTemporaryFolder() {
  // The editor reports real paths, and the temporary folder is a link on macOS.
  return realpathSync(mkdtempSync(path.join(tmpdir(), 'context-fit-')));
}

export function removeFolder(folder: string) {
  rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}
