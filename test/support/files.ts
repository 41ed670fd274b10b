// This file does not import Vitest, so that tests in the extension host can use it too.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

export type Files = Record<string, string | Uint8Array>;

export function writeFiles(folder: string, files: Files) {
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), contents);
  }
}

export function createTemporaryFolder() {
  // The editor and git report real paths, and the temporary folder is a link on macOS.
  return realpathSync(mkdtempSync(path.join(tmpdir(), 'context-fit-')));
}

export function removeFolder(folder: string) {
  rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}

/** A fresh git repository, named `workspace`, that holds `files`. */
export function createWorkspace(parent: string, files: Files = {}) {
  const folder = path.join(parent, 'workspace');
  mkdirSync(folder);
  runGit(folder, 'init', '--quiet');
  writeFiles(folder, files);
  return folder;
}

export function runGit(folder: string, ...args: string[]): string {
  const config = [
    'user.name=Test',
    'user.email=test@example.com',
    'protocol.file.allow=always',
    'commit.gpgsign=false',
  ];
  const options = { cwd: folder, encoding: 'utf8', stdio: 'pipe' } as const;
  return execFileSync('git', [...config.flatMap((setting) => ['-c', setting]), ...args], options);
}
